// A storage buffer that is only read, with its length, on targets that have no storage buffers.
// @targets vulkan glsl140 glsl330 glsl410 glsl420 essl300
// @with rows glsl450: --storage-buffers 2d-textures
// @with blocks glsl420: --storage-buffers blocks
// @with uniform glsl130 glsl330 essl300: --uniform-storage 0:2:8192
// @refuse glsl130+uniform: unsupported
// @tolerance 0
#version 450
struct Light { mat3 turn; vec2 range; int kind; };
layout(binding = 2) buffer Lights { uint count; float weights[5]; Light lights[]; };
layout(location = 0) out vec4 colour;
layout(location = 1) out ivec4 numbers;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    Light light = lights[pixel.x + 8 * pixel.y];
    colour = vec4(light.turn[pixel.x % 3].yz, light.range.y, weights[pixel.y % 5]);
    numbers = ivec4(light.kind, count, lights.length(), lights[lights.length() - 1].kind);
}
