// The instance of OpenGL does not count from the base instance.
// @targets glsl450
#version 450
out gl_PerVertex { vec4 gl_Position; };
void main() {
    gl_Position = vec4(gl_InstanceIndex);
}
