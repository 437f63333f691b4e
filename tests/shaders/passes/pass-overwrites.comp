// For FXC, a barrier stands before a store that overwrites part of another.
// @targets hlsl50
#version 450
layout(binding = 0) buffer Data { uvec4 a; };
void main() {
    a = uvec4(1, 2, 3, 4);
    a.y = 5u;
}
