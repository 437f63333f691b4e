// FXC drops a store to a buffer before the first exit of a loop, and from a loop that never goes round.
// @targets hlsl60
// @with bytecode hlsl50:
// @optimize
// @workgroups 2 1 1
#version 450
// vkd3d makes a memory barrier wait for the workgroup, so a workgroup is no more than one of lavapipe's vectors.
layout(local_size_x = 8) in;
layout(binding = 0) buffer Values { uvec4 values[16]; };

void main() {
    uint i = gl_GlobalInvocationID.x, x = values[i].x;
    while (true) {
        if ((x & 8u) == 0u) {
            values[i].y = x;
            break;
        }
        if ((x & 2u) != 0u) break;
        x = x * 77u + 1u;
    }
    while (true) {
        if ((x & 16u) == 0u) {
            values[i].z = x;
            return;
        }
        break;
    }
    values[i].w = x;
}
