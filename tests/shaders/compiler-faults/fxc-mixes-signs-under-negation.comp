// FXC takes a number that is above zero as unsigned for one that is not negative, also where the signed test is negated.
// @targets hlsl50
// @with bytecode hlsl50:
// @input 0.0 u32 0x80000001 5 0 0
// @expect 0.0 u32 0x80000001 5 1 0
#version 450
layout(binding = 0) buffer Data { uvec2 given, found; };

void main() {
    uvec2 own = given;
    bvec2 is_low = not(lessThanEqual(ivec2(-1, 3), ivec2(own)));
    found = uvec2(mix(equal(own, own.yx), is_low, lessThan(uvec2(0, 2), own)));
}
