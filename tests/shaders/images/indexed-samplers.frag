#version 450
// An index into samplers has to be constant before GLSL 4.00 and ES 3.20. Samplers and blocks in arrays bind by name.
// @targets vulkan glsl120 glsl150 glsl330 glsl410 essl100 essl300 essl310
// @integers 0 2
layout(binding = 0) uniform Material { int layer; vec4 tint; } materials[2];
layout(binding = 2) uniform sampler2D layers[3];
layout(location = 0) out vec4 color;

vec4 look_up(sampler2D image, vec2 uv) {
    return texture(image, uv);
}

void main() {
    vec2 uv = (gl_FragCoord.xy + 0.2) / vec2(16.0, 8.0);
    color = look_up(layers[materials[1].layer], uv) * materials[0].tint;
    for (int layer = 0; layer < 3; layer++) color += texture(layers[layer], uv) * float(layer);
}
