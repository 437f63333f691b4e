#version 450
layout(triangles, equal_spacing, ccw) in;
layout(location = 0) in float total[];
layout(location = 0) out float shade;

void main() {
    shade = dot(gl_TessCoord, vec3(total[0], total[1], total[2])) * gl_in[1].gl_ClipDistance[0];
    gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
}
