#version 450
// The output of index 1 is the second source of the blend, not a second render target.
// @also glsl150 glsl410 essl300
// @skip webgl2: Chromium's software driver has no second source
layout(location = 0, index = 1) out vec4 weight;
layout(location = 0, index = 0) out vec4 color;
layout(location = 0) in vec4 tint;

void main() {
    color = tint;
    weight = tint.wzyx * 0.5;
}
