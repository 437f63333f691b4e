// A browser has clip distances by ANGLE's name.
// @targets webgl2
// @uncompiled webgl2: glslang lacks the extension
// @skip webgl2: the harness enables no clip distances in a browser
#version 450
layout(location = 0) in vec4 position;
out float gl_ClipDistance[1];

void main() {
    gl_Position = position;
    gl_ClipDistance[0] = position.x;
}
