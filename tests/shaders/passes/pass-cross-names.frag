// On request, what GLSL reserves gets the name that SPIRV-Cross gives it.
// @targets glsl450
// @flags: --cross interface
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 texture;
void main() {
    texture = v;
}
