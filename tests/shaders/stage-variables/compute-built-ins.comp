#version 450
// Every compute built-in over several workgroups. HLSL gets the workgroup count from the host.
// @workgroups 3 2 2
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 2, local_size_y = 3, local_size_z = 2) in;

layout(binding = 0) buffer Outputs { uvec4 r[144][3]; };

void main() {
    uvec3 size = gl_NumWorkGroups * gl_WorkGroupSize, id = gl_GlobalInvocationID;
    uint at = (id.z * size.y + id.y) * size.x + id.x;
    r[at][0] = uvec4(gl_LocalInvocationID, gl_LocalInvocationIndex);
    r[at][1].xyz = gl_WorkGroupID;
    r[at][2].xyz = gl_NumWorkGroups;
}
