// FXC rejects a divisor that is zero after inlining, though it is never reached.
// @targets hlsl40 hlsl50
// @input 0.0 u32 0
#version 450
layout(set = 0, binding = 0) uniform Grid { uint wrap; } grid;
layout(location = 0) flat in uint cell;
layout(location = 0) out uint column;

uint wrapped(uint value, uint width) {
    return grid.wrap != 0u ? value % width : value;
}

void main() {
    column = wrapped(cell, 0u);
}
