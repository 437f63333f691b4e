// A limit of NaN ends the loop at once, though FXC would negate the test into one that never holds.
// @targets glsl450 hlsl60
// @with bytecode hlsl50:
// @input 0.0 f32 1.0 0x7fc00000
#version 450
layout(set = 0, binding = 0) uniform Range { float start; float limit; };
layout(location = 0) out vec4 colour;

void main() {
    float x = start;
    float trips = 0.0;
    while ((x = x + 1.0) < limit) {
        trips += 1.0;
    }
    colour = vec4(trips, x, 0.0, 1.0);
}
