#version 450
// The harness changes the literal in this shader's translations, and expects to notice in the pixels.
// @targets vulkan glsl150 glsl330 glsl450 essl310 essl320 hlsl50 hlsl60
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in float weight[];
layout(location = 0) out float scaled;

void main() {
    for (int corner = 0; corner < 3; corner++) {
        gl_Position = gl_in[corner].gl_Position;
        scaled = weight[corner] * 1234.0;
        EmitVertex();
    }
}
