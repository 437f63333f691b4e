// Mesa moves the load of a neighbour's output down to its one use, past `barrier()`.
// @targets glsl400 glsl450 essl320
#version 450
layout(vertices = 32) out;
layout(location = 0) out float own[];
layout(location = 1) out float seen[];

void main() {
    own[gl_InvocationID] = float(gl_InvocationID);
    barrier();
    float opposite = own[31 - gl_InvocationID];
    barrier();
    seen[gl_InvocationID] = opposite + 100.0;
    own[gl_InvocationID] = -1.0;
    gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position;
    gl_TessLevelInner[0] = gl_TessLevelInner[1] = 1.0;
    gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = gl_TessLevelOuter[3] = 1.0;
}
