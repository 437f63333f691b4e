#version 450
// Desktop shadow2D returns a vector, and the one of ES needs an extension.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
// @skip webgl1: WebGL 1 has no shadow samplers
layout(binding = 0) uniform sampler2DShadow shadow;
layout(location = 0) out vec4 color;

void main() {
    vec2 uv = (gl_FragCoord.xy + 0.2) / vec2(16.0, 8.0);
    color = vec4(texture(shadow, vec3(uv, 0.5)), textureProj(shadow, vec4(uv * 2.0, 0.75, 2.0)), 0.0, 1.0);
}
