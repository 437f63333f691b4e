#version 450

layout(vertices = 3) out;

struct Weight {
    float value;
};

layout(location = 0) in vec3 shade[];
layout(location = 0) out vec4 wide[];
layout(location = 1) patch out Weight weights[2];

void main() {
    wide[gl_InvocationID] = vec4(shade[gl_InvocationID], 7);
    weights[0].value = 0.25;
    weights[1].value = 0.5;
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 2.0;
}
