#version 450
// With extensions forbidden, a function is emulated if it can be, and otherwise the shader is refused.
// @targets glsl330
// @with core glsl330 glsl150: --no-extensions
// @refuse glsl150+core: unsupported (a bit cast needs GLSL 3.30 or an extension)
layout(location = 0) flat in uint word;
layout(location = 0) out vec2 color;

void main() {
    color = vec2(bitCount(word), uintBitsToFloat(0x3f800000u + word));
}
