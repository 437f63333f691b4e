#version 450
// Two constants with one id keep their own defaults.
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x_id = 0) in;
layout(constant_id = 0) const uint COUNT = 8u;
layout(binding = 0) buffer Outputs { uvec2 r[8]; };

void main() {
    r[gl_LocalInvocationIndex] = uvec2(COUNT, gl_WorkGroupSize.x);
}
