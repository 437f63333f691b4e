#version 450
// ES has no 1D textures, so coordinates, offsets, gradients and sizes all gain or lose a component there. A 1D
// shadow coordinate has its reference third.
// @also glsl420
layout(binding = 0) uniform sampler1D line;
layout(binding = 1) uniform sampler1DArray lines;
layout(binding = 2) uniform sampler1DShadow depths;
layout(binding = 3, r32f) uniform readonly image1D cells;
layout(location = 0) in vec3 at;
layout(location = 0) out vec4 r[5];

void main() {
    int x = int(gl_FragCoord.x);
    r[0] = textureLod(line, at.x, 1.0) + 8.0 * textureLodOffset(line, at.x, 0.0, -3);
    r[1] = textureGrad(line, at.x, 0.25, 0.0) + 8.0 * textureProjLod(line, at.xy, 0.0);
    r[2] = textureLod(lines, vec2(at.x, at.y * 2.0), 0.0) + 8.0 * texelFetch(lines, ivec2(x, 2), 1);
    r[3] = vec4(textureSize(line, 1), textureSize(lines, 0), textureLod(depths, at, 0.0));
    r[4] = vec4(texelFetch(line, x, 0).xy, imageLoad(cells, x).x, imageSize(cells));
}
