// For DXC, the interpolations of two branches are kept apart.
// @targets hlsl60
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
layout(location = 1) in vec4 w;
void main() {
    if (v.x > 0.5) o = interpolateAtCentroid(v);
    else o = interpolateAtCentroid(w);
}
