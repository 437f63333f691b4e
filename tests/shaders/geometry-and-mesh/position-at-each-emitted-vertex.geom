#version 450
// Every emitted vertex carries its own position, and any clip-space adjustment applies to each of them.
// @targets vulkan glsl150 glsl450 essl320 hlsl50 hlsl60
layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;

layout(location = 0) in float widthIn[];
layout(location = 0) out float side;

void corner(int end, float direction) {
    gl_Position = gl_in[end].gl_Position + vec4(0.0, direction * widthIn[end], 0.0, 0.0);
    side = direction;
    EmitVertex();
}

void main() {
    for (int end = 0; end < 2; ++end) {
        corner(end, -1.0);
        corner(end, 1.0);
    }
    EndPrimitive();
}
