#version 450
// Turns each point into a quad.
// @targets vulkan glsl150 essl320 essl300 hlsl40
// @refuse essl300: unsupported (geometry shaders came with ES 3.1)
// @show-all
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;
layout(location = 0) in vec4 point_color[];
layout(location = 0) out vec4 color;
layout(location = 1) out vec2 uv;

void main() {
    for (int corner = 0; corner < 4; corner++) {
        uv = vec2(corner & 1, corner >> 1);
        color = point_color[0];
        gl_Position = gl_in[0].gl_Position + vec4(uv * 2.3 - 1.1, 0.0, 0.0);
        EmitVertex();
    }
    EndPrimitive();
}
