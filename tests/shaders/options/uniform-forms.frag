#version 450
// A block as loose uniforms and as one flat array, and the whole shader in compact form.
// @targets
// @with loose glsl330: --uniform-blocks loose
// @with flat essl300: --uniform-blocks flat
// @with compact essl300: --compact
struct Light { vec3 direction; float strength; };
layout(binding = 0) uniform Scene { mat3 rotation; Light lights[2]; } scene;
layout(location = 0) in vec3 normal;
layout(location = 0) out float brightness;

float lambert(Light light, vec3 direction) {
    return max(dot(light.direction, direction), 0.0) * light.strength;
}

void main() {
    vec3 turned = scene.rotation * normal;
    brightness = lambert(scene.lights[0], turned) - -lambert(scene.lights[1], turned);
}
