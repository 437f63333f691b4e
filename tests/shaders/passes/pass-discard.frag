// A lane of OpenGL may run on after `discard`, so it leaves the shader too.
// @targets glsl450
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    if (v.x < 0.5) discard;
    for (o = v; o.x < 2.0;) o += v;
}
