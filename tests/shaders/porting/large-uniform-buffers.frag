// FXC cannot copy an array of constant buffers this large, so each access branches to one of them.
// @targets glsl450 hlsl40 hlsl50 hlsl51
// @with bytecode hlsl50:
#version 450
layout(binding = 0) uniform Table { vec4 rows[512]; } tables[10];
layout(binding = 1) uniform Choice { uint table; } choice;
layout(location = 0) out vec4 colour;

void main() {
    colour = tables[choice.table % 10u].rows[int(gl_FragCoord.x)] + tables[4].rows[1];
}
