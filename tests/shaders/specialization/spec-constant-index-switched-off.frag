// A constant index that is out of range is an error in GLSL, even in a branch that is off.
// @targets vulkan glsl120 essl100 essl300 hlsl50
#version 450
layout(constant_id = 0) const int CHANNEL = -1;
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 colour;

void main() {
    colour = tint;
    if (CHANNEL >= 0) {
        colour = vec4(tint[CHANNEL]);
    }
}
