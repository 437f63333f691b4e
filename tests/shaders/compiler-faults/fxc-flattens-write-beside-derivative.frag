// The first trip skips the write, so FXC flattens the outer `if` unless that has `[branch]`, whatever else it holds.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
layout(binding = 0) uniform Settings { uint trips, mode; };
layout(binding = 1) buffer Marks { uint mark; };
layout(location = 0) in vec4 given;
layout(location = 0) out vec4 colour;

void main() {
    colour = given;
    for (uint i = 0u; i < 2u + (trips & 3u); i++) {
        if (mode != 0u) {
            colour += dFdx(given);
            if (i == 1u) mark = 1u;
        }
    }
}
