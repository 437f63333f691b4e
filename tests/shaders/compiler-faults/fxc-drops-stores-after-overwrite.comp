// FXC drops the second column if a later store overwrites part of the first.
// @targets hlsl60
// @with bytecode hlsl50:
#version 450
layout(binding = 0) uniform Source { mat2x4 source; };
layout(binding = 1) buffer Result { mat2x4 m; };
void main() {
    m = source;
    m[0].y = 7.0;
}
