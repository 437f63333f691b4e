#version 450
// Nothing goes to the first stream, where Direct3D has its position.
// @targets vulkan glsl450 hlsl50 hlsl60
// @skip hlsl50 hlsl60: Direct3D's source does not say what is captured
layout(points) in;
layout(points, max_vertices = 1) out;
layout(location = 0) in float weight[];
layout(location = 0, stream = 1, xfb_buffer = 1, xfb_offset = 0) out float halved;

void main() {
    halved = weight[0] * 0.5;
    EmitStreamVertex(1);
}
