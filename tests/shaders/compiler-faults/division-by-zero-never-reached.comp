// FXC rejects a divisor that a specialisation constant makes zero, even behind its own test.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
layout(local_size_x = 16) in;
layout(constant_id = 0) const uint TILE_WIDTH = 0u;
layout(constant_id = 1) const uint IMAGE_WIDTH = 64u;

layout(set = 0, binding = 0, std430) buffer Values { uint v[16]; } values;

void main() {
    uint value = values.v[gl_LocalInvocationIndex] + 1u;
    if (TILE_WIDTH != 0u) {
        value += IMAGE_WIDTH / TILE_WIDTH;
    }
    values.v[gl_LocalInvocationIndex] = value;
}
