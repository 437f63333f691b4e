#version 450
// Values, variables and globals that live across barriers, and control points that read each other.
// @targets vulkan glsl450
// @with quads hlsl50 hlsl60: --tessellation quads,equal,ccw --patch-size 3
layout(vertices = 3) out;
layout(location = 0) in vec4 given[];
layout(location = 0) out vec4 first[];
layout(location = 1) out vec4 second[];
layout(location = 2) patch out vec4 total;

float carried = 1.0;

void main() {
    int next = (gl_InvocationID + 1) % 3;
    vec4 own = given[gl_InvocationID] * float(gl_InvocationID + 1);
    carried += own.x;
    first[gl_InvocationID] = own;
    barrier();
    own.y += first[next].z;
    second[gl_InvocationID] = own * carried;
    barrier();
    if (gl_InvocationID == 2) {
        total = second[0] + second[1] - own;
    }
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position + second[next];
    gl_TessLevelOuter = float[](1.0, 2.0, 1.0, 2.0);
    gl_TessLevelInner = float[](2.0, 1.0);
}
