#version 450
// A buffer that is written has to be an unordered-access view, so FXC cannot take this derivative.
// @refuse hlsl50: unsupported (takes no derivative that depends on)
layout(binding = 0) uniform sampler2D albedo;
layout(binding = 1) buffer Shared { vec2 shift; float seen; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    seen = 1.0;
    color = texture(albedo, uv + shift);
}
