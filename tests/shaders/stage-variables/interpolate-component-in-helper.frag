// A function interpolates an input that shares its location.
// @targets glsl400 essl320 hlsl50
#version 450
layout(location = 0, component = 0) in vec2 uv;
layout(location = 0, component = 2) in vec2 detail;
layout(location = 0) out vec4 colour;

vec2 steadyDetail() {
    return interpolateAtCentroid(detail);
}

void main() {
    colour = vec4(uv, steadyDetail());
}
