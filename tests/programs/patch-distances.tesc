#version 450
layout(vertices = 3) out;
layout(location = 0) in float weights[][3];
layout(location = 0) out float total[];

void main() {
    total[gl_InvocationID] = weights[gl_InvocationID][0] + weights[gl_InvocationID][1] * weights[gl_InvocationID][2];
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_TessLevelOuter[gl_InvocationID] = 2.0;
    gl_TessLevelInner[0] = 2.0;
    gl_out[gl_InvocationID].gl_ClipDistance[0] = 0.5;
    gl_out[gl_InvocationID].gl_ClipDistance[1] = 1.0;
}
