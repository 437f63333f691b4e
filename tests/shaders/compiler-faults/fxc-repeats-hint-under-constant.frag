// FXC hands the hint of an `if` on a constant down to the one inside, and then rejects that one's own hint.
// @targets hlsl50
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(constant_id = 0) const bool IS_LIT = true;
layout(constant_id = 1) const int LIGHTS = 2;
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 colour;

void main() {
    colour = tint;
    [[dont_flatten]] if (IS_LIT) {
        colour.x = 0.5;
        [[dont_flatten]] if (tint.y > 0.0) colour.y = 0.25;
    }
    [[dont_flatten]] if (float(LIGHTS) > 1.5) {
        colour.z = 0.5;
        [[dont_flatten]] if (tint.x > 0.0) colour.w = 0.25;
    }
}
