// FXC takes `a >= b && b < a` for `a >= b`.
// @targets hlsl60
// @with bytecode hlsl50:
// @optimize
#version 450
layout(local_size_x = 16) in;

layout(set = 0, binding = 0, std430) buffer Values { uvec4 v[16]; } values;

void main() {
    uint i = gl_LocalInvocationIndex;
    uint a = values.v[i].x & 1u, b = values.v[i].y & 1u;
    bool less = a < b, more = b < a, even = (i & 1u) == 0u;
    bool chosen = even ? less : (!less && more);
    values.v[i].z = chosen ? 0u : 255u;
}
