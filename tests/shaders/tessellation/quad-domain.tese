#version 450
// Quads with even spacing, the tessellation levels as inputs, blocks, and clip distances as outputs.
// @targets vulkan glsl400 glsl450
// @with listed essl320: --extensions GL_EXT_clip_cull_distance
// @uncompiled essl320+listed: glslang lacks the extension
// @with separable glsl410: --separate-shader-objects
// @with told hlsl50 hlsl60: --patch-size 4
layout(quads, fractional_even_spacing, ccw) in;
layout(location = 0) in Corner { vec2 uv; ivec2 cell; } corners[];
layout(location = 2) patch in vec3 tint[2];
layout(location = 0) out Surface { vec2 uv; flat ivec3 cell; } surface;
layout(location = 2) out vec3 color;
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; };

void main() {
    vec2 at = gl_TessCoord.xy;
    surface.uv = mix(mix(corners[0].uv, corners[1].uv, at.x), mix(corners[2].uv, corners[3].uv, at.x), at.y);
    surface.cell = ivec3(corners[3].cell.x, gl_PrimitiveID, gl_PatchVerticesIn);
    color = tint[0] * gl_TessLevelOuter[3] + tint[1] * gl_TessLevelInner[1];
    gl_Position = gl_in[2].gl_Position + vec4(at, 0.0, 0.0);
    gl_ClipDistance[0] = at.x;
    gl_ClipDistance[1] = at.y + 1.0;
}
