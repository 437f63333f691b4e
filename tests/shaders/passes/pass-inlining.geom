// Only the entry function of HLSL has the output stream.
// @targets hlsl50
#version 450
layout(points) in;
layout(points, max_vertices = 1) out;
out gl_PerVertex { vec4 gl_Position; };
void emit() {
    gl_Position = vec4(0, 0, 0.5, 1);
    EmitVertex();
}
void main() {
    emit();
}
