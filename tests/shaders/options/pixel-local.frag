#version 450
// An input and an output in pixel local storage.
// @targets
// @with local essl300: --pixel-local-input 0:rgba8 --pixel-local-input 1:r11f_g11f_b10f --pixel-local-output 0:rgba8
// @uncompiled essl300+local: glslang has no GL_EXT_shader_pixel_local_storage
// @skip essl300+local webgl2+local: neither Mesa nor WebGL has GL_EXT_shader_pixel_local_storage
layout(location = 0) in vec4 albedo;
layout(location = 1) in vec3 light;
layout(location = 0) out vec4 lit;

void main() {
    lit = vec4(albedo.rgb * light, albedo.a);
}
