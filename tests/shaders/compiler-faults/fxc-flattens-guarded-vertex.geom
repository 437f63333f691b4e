// The first trip of each loop emits no vertex, on which FXC fails both in an `if` and in a switch.
// @targets hlsl50
// @input 0.0 u32 3 0
#version 450
layout(points) in;
layout(points, max_vertices = 8) out;
layout(binding = 0) uniform Copies { uint copies; uint mode; };
layout(location = 0) out vec4 moved;

void main() {
    vec4 position = gl_in[0].gl_Position * vec4(0.25, 0.25, 1, 1);
    for (uint i = 0u; i < copies; i++) {
        if (position.w > 0.0) {
            position.x += 0.25;
            gl_Position = moved = position;
            if (i == 1u) EmitVertex();
        }
    }
    for (uint i = 0u; i < copies; i++) {
        gl_Position = moved = position;
        switch (mode) {
            case 0u: if (i == 1u) EmitVertex(); break;
            case 1u: position.y += 0.25; break;
            default: position.z += 0.25;
        }
    }
}
