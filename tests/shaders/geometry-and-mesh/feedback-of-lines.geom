#version 450
// Line strips, captured as they are cut.
// @targets vulkan glsl450
layout(lines) in;
layout(line_strip, max_vertices = 5) out;
layout(location = 0) in vec2 place[];
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec3 point;

void main() {
    for (int index = 0; index < 5; index++) {
        point = vec3(place[index & 1], index);
        EmitVertex();
        if (index == 2) EndPrimitive();
    }
}
