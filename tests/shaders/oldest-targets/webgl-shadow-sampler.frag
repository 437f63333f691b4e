// WebGL 1 has no shadow samplers.
// @targets webgl1 webgl2
// @refuse webgl1: unsupported
#version 450
layout(set = 0, binding = 0) uniform sampler2DShadow shadows;
layout(location = 0) in vec3 place;
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(texture(shadows, place));
}
