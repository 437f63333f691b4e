// On request, Y is negated after the last store to the position.
// @targets glsl450
// @flags: --fixup flip-y
#version 450
layout(location = 0) in vec4 v;
out gl_PerVertex { vec4 gl_Position; };
void main() {
    gl_Position = vec4(v.x, 0, v.zw);
}
