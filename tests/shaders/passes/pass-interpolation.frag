// Only a whole input can be interpolated at a chosen point.
// @targets glsl450
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    o = vec4(interpolateAtCentroid(v[1]));
}
