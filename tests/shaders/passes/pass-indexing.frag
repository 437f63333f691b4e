// Shader model 5.0 takes only constant indices into an array of textures.
// @targets hlsl50
#version 450
layout(binding = 0) uniform Data { uint which; };
layout(binding = 1) uniform sampler2D pictures[2];
layout(location = 0) out vec4 o;
void main() {
    o = texelFetch(pictures[which & 1u], ivec2(0), 0);
}
