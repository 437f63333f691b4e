// In a shader with loops, FXC must not see a dot product of two lanes.
// @targets hlsl30
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    o = vec4(0);
    for (int i = 0; i < 3; i++) o += dot(v.xy, v.zw);
}
