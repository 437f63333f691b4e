#version 450
// What ESSL 1.00 lacks: an open loop, a computed index, a remainder, a mask and a switch.
// @targets essl100
// @integers 1 5
layout(binding = 0) uniform Palette { vec4 colors[3]; int steps; };
layout(location = 0) out vec4 color;

void main() {
    int column = int(gl_FragCoord.x);
    color = colors[column % 3];
    for (int index = 0; index < 3; index++) color += colors[index];
    for (int left = steps; left > 0; left--) color *= 0.5;
    switch (column & 3) {
    case 0: color.r = 0.0; break;
    case 1: color.g = 0.0; break;
    }
}
