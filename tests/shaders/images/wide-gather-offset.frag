// Shader model 4.1 takes offsets only from -8 to 7.
// @targets hlsl41 hlsl50
// @refuse hlsl41: unsupported
#version 450
layout(binding = 0) uniform sampler2D t;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() { colour = textureGatherOffset(t, uv, ivec2(20, -20)); }
