// FXC rejects a loop whose constant bound passes the end of a vector.
// @targets hlsl30 hlsl40 hlsl50
// @integers 0 4
#version 450
layout(set = 0, binding = 0) uniform Lights { vec4 colours[4]; int count; } lights;
layout(location = 0) in vec4 weights;
layout(location = 0) out vec4 colour;

void main() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 8; i++) {
        if (i < lights.count) {
            sum += lights.colours[i] * weights[i];
        }
    }
    colour = sum;
}
