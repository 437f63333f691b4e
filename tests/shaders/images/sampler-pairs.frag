#version 450
// Arrays of images, one image with two samplers that wrap differently, and handles passed down two calls.
// @also glsl120 glsl330 essl100 essl300
// @skip essl100: Mesa has no GL_EXT_shader_texture_lod
layout(binding = 0) uniform texture2D images[2];
layout(binding = 2) uniform sampler clamped;
layout(binding = 3) uniform sampler tiled;
layout(set = 1, binding = 0) uniform texture2D lone;
layout(binding = 4) uniform sampler2D combined[2];
layout(binding = 5) uniform Choice { uint pick; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 r[4];

vec4 beyond(texture2D image, sampler addressing) { return textureLod(sampler2D(image, addressing), uv + 1.0, 0.0); }
vec4 both(texture2D image) { return beyond(image, clamped) + 8.0 * beyond(image, tiled); }
vec4 plainly(sampler2D image) { return textureLod(image, uv - 1.0, 0.0); }

void main() {
    r[0] = both(images[1]);
    r[1] = both(lone);
    r[2] = textureLod(sampler2D(images[pick & 1u], tiled), uv, 0.0);
    r[3] = plainly(combined[0]) + 8.0 * plainly(combined[~pick & 1u]);
}
