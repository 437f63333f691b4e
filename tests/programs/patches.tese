#version 450

layout(triangles, equal_spacing, cw) in;

struct Share {
    float amount;
};

layout(location = 0) in vec3 narrow[];
layout(location = 1) patch in Share shares[2];
layout(location = 0) out vec3 shade;

void main() {
    shade = mat3(narrow[0], narrow[1], narrow[2]) * gl_TessCoord * (shares[0].amount + shares[1].amount);
    gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
}
