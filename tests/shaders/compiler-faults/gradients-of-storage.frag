#version 450
// FXC takes no derivative that depends on an unordered-access view. Each resource here reaches one in another way.
// @also hlsl51
// @optimize
layout(binding = 0) uniform sampler2D albedo;
layout(binding = 1) buffer Direct { vec2 shift; };
layout(binding = 2) buffer Branch { float threshold; };
layout(binding = 3) buffer Loop { uint trips; };
layout(binding = 4) buffer Discard { float cutoff; };
layout(binding = 5) buffer Called { float scale; };
layout(binding = 6) buffer Returned { float limit; };
layout(binding = 7, r32f) uniform image2D weights;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec2 kept;

void fetch(out float result) { result = scale; }
void cut() { if (cutoff > 5.0) discard; }
void keep(vec2 value) { kept = value; }

vec4 early() {
    if (limit > 5.0) return vec4(0);
    return texture(albedo, uv * 5.0);
}

void main() {
    color = texture(albedo, uv + shift);
    if (threshold < 5.0) color += texture(albedo, uv * 2.0);
    for (uint i = 0u; i < (trips & 3u); i++) color += texture(albedo, uv * 3.0);
    float factor;
    fetch(factor);
    keep(uv * factor);
    color += dFdx(kept.x) + dFdy(uv.y * imageLoad(weights, ivec2(1)).x) + early();
    cut();
    color += texture(albedo, uv * 4.0);
}
