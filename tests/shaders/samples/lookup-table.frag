#version 450
// An array that only ever holds one constant becomes a `const` array.
// @targets essl310 hlsl50
layout(location = 0) flat in uint index;
layout(location = 0) out vec4 color;

void main() {
    vec3 palette[3] = vec3[](vec3(1.0, 0.5, 0.0), vec3(0.1, 0.2, 0.3), vec3(1e-3));
    color = vec4(palette[index % 3u], 1.0);
}
