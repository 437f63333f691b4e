// Reads through an address with no 64-bit integers, also where the memory is a texture.
// @targets vulkan glsl140 glsl330 glsl450 essl300 hlsl40 hlsl60
// @with buffers glsl330 essl300: --addressed-buffers 2
// @with words vulkan: --extensions GL_EXT_buffer_reference,GL_EXT_buffer_reference_uvec2
#version 450
#extension GL_EXT_buffer_reference : require
struct Vertex { vec3 position; float weight; vec2 uv; };
layout(buffer_reference, std430) readonly buffer Mesh { Vertex vertices[]; };
layout(push_constant) uniform Draw { float scale; Mesh mesh; } draw;
layout(location = 0) out vec4 colour;

void main() {
    Vertex vertex = draw.mesh.vertices[int(gl_FragCoord.x + 8.0 * floor(gl_FragCoord.y))];
    colour = vec4(vertex.position * vertex.weight, vertex.uv.y * draw.scale);
}
