// FXC drops each innermost loop, since it does not run while `j` is 0.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
layout(location = 0) out vec4 colour;

float triangle(int count, float total) {
    for (int k = 0; k < count; k++) total = total * 2.0 + 1.0;
    return total;
}

void main() {
    colour = vec4(0.0);
    for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 3; j++) {
            for (int k = 0; k < j; k++) colour.x = colour.x * 2.0 + 1.0;
            for (int k = 0; k < 2 && j > 1; k++) colour.y = colour.y * 2.0 + 1.0;
            colour.z = triangle(j, colour.z);
        }
    }
}
