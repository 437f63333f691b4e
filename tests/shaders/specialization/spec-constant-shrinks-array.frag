// The source compiles when the host makes the array too short for a branch that is then off.
// @targets glsl120 hlsl50
// @with shrunk glsl120 glsl450 essl300 hlsl50: --header-line "#define SPVX_CONSTANT_0 2"
// @skip glsl120+shrunk glsl450+shrunk essl300+shrunk webgl2+shrunk hlsl50+shrunk: the reference keeps the default
#version 450
layout(constant_id = 0) const int TAPS = 3;
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 colour;

void main() {
    float weights[TAPS];
    for (int i = 0; i < TAPS; i++) {
        weights[i] = v[i];
    }
    colour = vec4(weights[0]);
    if (TAPS > 2) {
        colour.y = weights[2];
    }
}
