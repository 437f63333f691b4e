// FXC fails on the array that `?:` chooses, if that is declared after the return.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
layout(binding = 0) uniform Given { vec4 limits; ivec4 numbers; };
layout(location = 0) out vec4 colour;

int[2] choose(float limit) {
    if (numbers.x <= 3) {
        limit = limits.x;
        return int[](numbers.w, int(limit));
    }
    return limits.y > limit ? int[](1, numbers.y) : int[](numbers.z, 3);
}

void main() {
    colour = vec4(0.0);
    for (int i = 0; i < 2; i++) {
        int chosen[2] = choose(limits.z);
        if (i < chosen[0]) colour = max(colour + vec4(0, chosen[1], 0, 0), 4.0);
    }
}
