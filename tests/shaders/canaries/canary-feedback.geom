#version 450
// The harness changes the literal in this shader's translations, and expects to notice in the second stream.
// @targets vulkan glsl450
layout(points) in;
layout(points, max_vertices = 1) out;
layout(location = 0) in float weight[];
layout(location = 0, stream = 1, xfb_buffer = 1, xfb_offset = 0) out float scaled;

void main() {
    scaled = weight[0] * 1234.0;
    EmitStreamVertex(1);
}
