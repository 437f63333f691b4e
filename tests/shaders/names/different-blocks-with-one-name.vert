// The two stages have different blocks of one name, which OpenGL would not link.
// @targets glsl140 glsl330 essl100
#version 450
layout(set = 0, binding = 0) uniform Params { mat4 transform; } params;
layout(location = 0) in vec4 position;

void main() {
    gl_Position = params.transform * position;
}
