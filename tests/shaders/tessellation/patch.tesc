#version 450
// Per-vertex and per-patch outputs, and a barrier between writing and reading a neighbour's.
// @targets vulkan glsl400 essl320
// @with quads hlsl50: --tessellation quads,equal,ccw --patch-size 3
// @show-all
layout(vertices = 3) out;
layout(location = 0) in vec3 normal[];
layout(location = 0) out vec3 corner_normal[];
layout(location = 1) patch out vec3 mean_normal;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    corner_normal[gl_InvocationID] = normal[gl_InvocationID] * 2.0;
    barrier();
    if (gl_InvocationID == 0) {
        mean_normal = (corner_normal[0] + corner_normal[1] + corner_normal[2]) / 3.0;
        gl_TessLevelOuter = float[](1.0, 2.0, 3.0, 4.0);
        gl_TessLevelInner = float[](2.0, 3.0);
    }
}
