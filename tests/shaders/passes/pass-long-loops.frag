// In GLSL ES 1.00, a loop with no bound goes inside another.
// @targets essl100
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    for (o = v; o.x < 2.0;) o += v;
}
