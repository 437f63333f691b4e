// The host may give the offset a value that is out of range, as long as the call is then not reached.
// @targets vulkan glsl330 glsl420 essl300 hlsl50
#version 450
layout(constant_id = 0) const int SHIFT = 1;
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    colour = SHIFT < 8 ? textureOffset(image, uv, ivec2(SHIFT, 0)) : vec4(0);
}
