#version 450
// Before GLSL 4.10, giving `gl_in` a size for its clip distances takes an extension.
// @targets vulkan glsl150 glsl330 glsl410 hlsl50 hlsl60
// @skip all: the harness's vertex shader writes no clip distance
layout(points) in;
layout(points, max_vertices = 1) out;
in gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; } gl_in[];
layout(location = 0) out float distance;

void main() {
    gl_Position = gl_in[0].gl_Position;
    distance = gl_in[0].gl_ClipDistance[1];
    EmitVertex();
}
