#version 450
// Attribute arrays, which ES and early GLSL lack, and varyings that are structs and arrays of them.
// @flags: --allow invariant-dropped
// @targets vulkan glsl130 glsl150 glsl330 glsl410 essl300
// @also glsl120 essl100 essl310
struct Ray { vec3 origin; vec2 range; };
layout(location = 0) in vec4 morphs[3];
layout(location = 4) in mat2 turn;
layout(location = 0) out Ray rays[2];
layout(location = 4) invariant out vec2 turned;
invariant gl_Position;

void main() {
    gl_Position = vec4(0.0);
    for (int morph = 0; morph < 3; morph++) gl_Position += morphs[morph] * float(morph + 1);
    rays[0] = Ray(morphs[1].xyz, morphs[2].zw);
    rays[1] = Ray(morphs[0].zyx, turn[1]);
    turned = turn * morphs[0].xy;
}
