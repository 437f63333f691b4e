#version 450
// The layer and the viewport index as outputs, and lines with adjacency as input.
// @targets vulkan glsl330 glsl450 hlsl50 hlsl60
// @with listed essl320: --extensions GL_OES_viewport_array
// @uncompiled essl320+listed: glslang lacks the extension
layout(lines_adjacency) in;
layout(triangle_strip, max_vertices = 3) out;

void main() {
    for (int corner = 0; corner < 3; corner++) {
        gl_Layer = gl_PrimitiveIDIn;
        gl_ViewportIndex = gl_PrimitiveIDIn;
        gl_Position = gl_in[corner].gl_Position;
        EmitVertex();
    }
}
