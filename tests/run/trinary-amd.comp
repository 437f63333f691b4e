#version 450
#extension GL_AMD_shader_trinary_minmax : require
// The least, the greatest and the middle of three.
// @targets vulkan glsl450 essl310
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { vec4 floats[8]; ivec4 signed_values[8]; uvec4 unsigned_values[8]; };

void main() {
    uint lane = gl_LocalInvocationIndex;
    vec4 f = floats[lane];
    ivec4 s = signed_values[lane];
    uvec4 u = unsigned_values[lane];
    floats[lane] = vec4(min3(f.x, f.y, f.z), max3(f.x, f.y, f.z), mid3(f.xy, f.yz, f.zw));
    signed_values[lane] = ivec4(min3(s.x, s.y, s.z), max3(s.x, s.y, s.z), mid3(s.xy, s.yz, s.zw));
    unsigned_values[lane] = uvec4(min3(u.x, u.y, u.z), max3(u.x, u.y, u.z), mid3(u.xy, u.yz, u.zw));
}
