// OpenGL clips by a distance only if the host enables it, so the manifest counts them.
// @targets glsl450
#version 450
layout(location = 0) in vec4 position;
out float gl_ClipDistance[2];

void main() {
    gl_Position = position;
    gl_ClipDistance[0] = position.x;
    gl_ClipDistance[1] = position.y;
}
