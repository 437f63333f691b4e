#version 450
// Derivatives and an implicit level are taken while the whole quad is active. Each has one use, in a branch, a loop
// or a short-circuited operand that only some pixels of the quad reach, and must not sink there.
// @optimize
// @tolerance 1e-3
// @also glsl120 glsl330 essl100 essl300
// @skip webgl1 webgl2: Chromium takes one derivative for the whole quad, and Mesa one for each row
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 slopes;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    bool chosen = ((pixel.x ^ pixel.y) & 1) == 0;
    vec2 at = uv * 3.0;
    vec4 texel = texture(image, at);
    float across = dFdx(at.x * at.y), down = dFdy(at.x * at.y), width = fwidth(at.y);
    color = slopes = vec4(0.0);
    at = vec2(0.0);
    if (chosen)
        color = texel;
    for (int k = 0; k < (pixel.x & 1) * 2; k++)
        slopes.x += across;
    slopes.y = chosen ? down : 1.0;
    slopes.z = float(!chosen && width > 0.2);
}
