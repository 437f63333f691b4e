// Each operation on 64-bit integers, which are two words where the target has none.
// @targets vulkan essl310 hlsl50
// @with words glsl430: --extensions GL_ARB_shading_language_420pack
// @with bytecode hlsl50:
// @tolerance 0
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 16) in;
layout(constant_id = 0) const int64_t BIAS = -5000000000l;
struct Result { int64_t signed_[10]; uint64_t unsigned_[6]; i64vec3 vector; uint tests; float floats[2]; };
layout(binding = 0) readonly buffer Given { i64vec4 given[]; };
layout(binding = 1) buffer Results { Result results[]; };

i64vec3 mixed(i64vec3 vector, int lane) {
    vector[lane] += vector.z;
    return vector.zxy * 3l + vector[2 - lane];
}

void main() {
    uint own = gl_LocalInvocationIndex;
    int64_t a = given[own].x, b = given[own].y >> (4u * own);
    uint64_t u = uint64_t(a), v = uint64_t(b) | 1ul;
    int count = int(given[own].z) & 63;
    Result result;
    result.signed_ = int64_t[](a + b, a - b + BIAS * 2l, a * b, (a >> 1) / (b | 1l), a >> count, abs(b >> 1) + sign(a),
        clamp(a, -77l, 1l << 40), -a ^ ~b, int64_t(int(a)), int64_t(float(b >> 2) * 0.75));
    result.unsigned_ = uint64_t[](u / v, u % v, u << count, u >> count, min(u, v) >> 33, uint64_t(float(u >> 1) * 0.75) + uint(a));
    result.vector = mixed(given[own].xyz, int(own % 3u));
    result.tests = uint(a < b) + 2u * uint(u <= v) + 4u * uint(a == b) + 8u * uint(any(greaterThan(given[own].xy, given[own].zw)));
    result.floats = float[](float(a), float(v));
    result.tests += 16u * unpack32(u).y;
    results[own] = result;
}
