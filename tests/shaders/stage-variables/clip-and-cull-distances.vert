#version 450
// Five clip distances and two cull distances, which HLSL holds in vectors of at most four.
// @targets vulkan glsl450 hlsl50 hlsl60
// @with listed glsl330 glsl410 essl320: --extensions GL_ARB_cull_distance,GL_EXT_clip_cull_distance
// @uncompiled glsl330+listed glsl410+listed essl320+listed: glslang lacks these extensions
layout(location = 0) in vec4 position;
out float gl_ClipDistance[5];
out float gl_CullDistance[2];

void main() {
    gl_Position = position;
    for (int k = 0; k < 5; k++)
        gl_ClipDistance[k] = position[k & 3] + float(k);
    gl_CullDistance[0] = position.x * 2.0;
    gl_CullDistance[1] = position.y * 3.0;
}
