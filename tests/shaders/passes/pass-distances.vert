// A stage that is translated alone can only drop its clip distances.
// @targets essl300
// @flags: --allow clip-dropped
// @skip essl300: the harness would read the distances
#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 copy;
void main() {
    gl_ClipDistance[0] = 1.0;
    gl_Position = vec4(0, 0, 0, 1);
    copy = position;
}
