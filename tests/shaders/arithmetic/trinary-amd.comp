#version 450
#extension GL_AMD_shader_trinary_minmax : require
// The least, the greatest and the middle of three.
// @targets vulkan glsl450 essl310
// @skip reference: lavapipe lacks the extension
// @input 0.0 f32 2 -1 5 3
// @input 0.0 i32 2 -1 5 3  2 -1 5 3
// @expect 0.0 f32 -1 5 2 3
// @expect 0.0 i32 -1 5 2 3  2 -1 5 5
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { vec4 floats; ivec4 signed_values; uvec4 unsigned_values; };

void main() {
    vec4 f = floats;
    ivec4 s = signed_values;
    uvec4 u = unsigned_values;
    floats = vec4(min3(f.x, f.y, f.z), max3(f.x, f.y, f.z), mid3(f.xy, f.yz, f.zw));
    signed_values = ivec4(min3(s.x, s.y, s.z), max3(s.x, s.y, s.z), mid3(s.xy, s.yz, s.zw));
    unsigned_values = uvec4(min3(u.x, u.y, u.z), max3(u.x, u.y, u.z), mid3(u.xy, u.yz, u.zw));
}
