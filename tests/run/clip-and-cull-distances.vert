#version 450
// Five clip distances and two cull distances, which HLSL holds in vectors of at most four. ES is left out because
// glslang does not know its extension for them.
// @targets vulkan glsl450 hlsl50 hlsl60
// @also glsl330 glsl410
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
