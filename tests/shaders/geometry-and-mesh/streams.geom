#version 450
// Two streams, captured in two buffers.
// @targets vulkan glsl440 essl320 hlsl50
// @refuse essl320: unsupported (ES has one stream)
// @skip hlsl50: the source does not say what Direct3D captures
// @show-all
layout(points) in;
layout(points, max_vertices = 2) out;
layout(location = 0) in vec4 particle[];
layout(location = 0, stream = 0, xfb_buffer = 0, xfb_offset = 0) out vec4 alive;
layout(location = 1, stream = 1, xfb_buffer = 1, xfb_offset = 4, xfb_stride = 16) out vec2 spark;

void main() {
    alive = particle[0] * 2.0;
    EmitStreamVertex(0);
    EndStreamPrimitive(0);
    if (particle[0].w > 0.5) {
        spark = particle[0].xy;
        EmitStreamVertex(1);
    }
}
