#version 450
// Inputs and outputs that share a location each keep their own components.
// @flags: --allow flat-interpolated
// @also glsl120 glsl330 essl100 essl300
layout(location = 0, component = 2) in vec2 high;
layout(location = 0, component = 0) in float low;
layout(location = 1, component = 1) flat in uvec2 middle;
layout(location = 0, component = 3) out float alpha;
layout(location = 0, component = 0) out vec3 color;

void main() {
    color = vec3(high, low);
    alpha = float(middle.x * 256u + middle.y);
}
