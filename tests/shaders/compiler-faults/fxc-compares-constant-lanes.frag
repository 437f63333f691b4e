// In shader model 3, FXC takes the last lanes of these vectors to differ.
// @targets hlsl30
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

void main() {
    bvec3 other = bvec3(v.y < v.z, v.z < v.w, true);
    bvec3 numbers = v.x > 0.5 ? notEqual(vec3(v.yz, 1.0), vec3(v.w, 2.0, 1.0)) : other;
    bvec3 negated = v.y > 0.5 ? not(equal(ivec3(v.xz * 4.0, 1), ivec3(3, 2, 1))) : other;
    bvec3 booleans = v.z > 0.5 ? notEqual(bvec3(v.x > 0.25, v.y > 0.25, true), bvec3(v.w > 0.25, true, true)) : other;
    vec3 weights = vec3(1.0, 2.0, 4.0);
    o = vec4(dot(vec3(numbers), weights), dot(vec3(negated), weights), dot(vec3(booleans), weights), 1.0);
}
