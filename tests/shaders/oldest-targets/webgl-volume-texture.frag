// WebGL 1 has no 3D textures.
// @targets webgl1 webgl2
// @refuse webgl1: unsupported
#version 450
layout(set = 0, binding = 0) uniform sampler3D volume;
layout(location = 0) in vec3 uvw;
layout(location = 0) out vec4 colour;

void main() {
    colour = texture(volume, uvw);
}
