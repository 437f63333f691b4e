// FXC takes `a >= a && a < b` for true, also in one lane of a vector.
// @targets hlsl60
// @with bytecode hlsl50:
// @optimize
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Values { uvec4 values[16]; };

void main() {
    uvec4 given = values[gl_LocalInvocationIndex];
    uint a = given.x, b = given.y, c = given.z;
    bvec2 at_least = greaterThanEqual(uvec2(b, a), uvec2(c, a)), below = lessThan(uvec2(b, a), uvec2(a, c));
    values[gl_LocalInvocationIndex].w = at_least.y && below.y ? 81u : 46u;
}
