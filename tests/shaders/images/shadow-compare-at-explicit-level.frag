#version 450
// A depth comparison with an explicit level or explicit gradients samples the level it asks for.
// @also hlsl68
// @refuse hlsl50 hlsl60: comparison-level (comparison takes a level from shader model 6.7, and gradients from 6.8)
layout(set = 0, binding = 0) uniform sampler2DShadow depthMap;
layout(location = 0) in vec4 coord;
layout(location = 1) flat in float level;
layout(location = 0) out vec4 result;

void main() {
    result = vec4(textureLod(depthMap, coord.xyz, 2.0),
                  textureProjLod(depthMap, coord, level),
                  textureGrad(depthMap, coord.xyz, vec2(0.25, 0.0), vec2(0.0, 0.25)),
                  1.0);
}
