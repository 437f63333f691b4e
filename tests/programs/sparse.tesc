#version 450

layout(vertices = 3) out;

layout(location = 2) in vec2 place[];
layout(location = 2, component = 2) in float height[];
layout(location = 3) flat in int instance[];

layout(location = 0) out float ignored[];
layout(location = 1) out vec3 shade[];
layout(location = 2) patch out vec2 spare;
layout(location = 3) patch out float gain;

void main() {
    ignored[gl_InvocationID] = 5.0;
    shade[gl_InvocationID] = vec3(place[gl_InvocationID], height[gl_InvocationID]);
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    spare = vec2(9);
    gain = 0.5 + float(instance[0]) / 64.0;
    gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 1.0;
}
