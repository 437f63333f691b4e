// The first trip of each loop emits no vertex, on which FXC fails both in an `if` and in a switch.
// @targets hlsl50
#version 450
layout(points) in;
layout(points, max_vertices = 8) out;
layout(binding = 0) uniform Copies { uint copies; uint mode; };

void main() {
    vec4 position = gl_in[0].gl_Position;
    for (uint i = 0u; i < copies; i++) {
        if (position.w > 0.0) {
            position.x += 0.25;
            gl_Position = position;
            if (i == 1u) EmitVertex();
        }
    }
    for (uint i = 0u; i < copies; i++) {
        gl_Position = position;
        switch (mode) {
            case 0u: if (i == 1u) EmitVertex(); break;
            case 1u: position.y += 0.25; break;
            default: position.z += 0.25;
        }
    }
}
