#version 450
// Three blocks: one that every target declares as it is, one that needs padding, and one that is read word by word.
// @targets vulkan essl310 hlsl50
// @show-all
#extension GL_EXT_scalar_block_layout : require
layout(binding = 0) uniform Natural { layout(row_major) mat4 transform; vec3 axis; float angle; } natural;
layout(binding = 1) uniform Padded { float first; layout(offset = 40) vec2 second; } padded;
layout(binding = 2, scalar) uniform Tight { float weights[3]; vec3 points[2]; } tight;
layout(binding = 3) buffer Result { uint index; vec4 value; } result;

void main() {
    vec4 point = vec4(tight.points[result.index & 1u] + natural.axis, tight.weights[2]);
    result.value = natural.transform * point + vec4(padded.second, padded.first, natural.angle);
}
