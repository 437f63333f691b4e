// The return from two loops makes a loop of the whole function, and FXC fails on a `discard` in a loop.
// @targets hlsl30 hlsl50
// @input 0.0 i32 2
#version 450
layout(binding = 0) uniform Given { int trips; };
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

float stir(float x) { return mod(x * 3.0 + 1.0, 1024.0); }

void main() {
    o = v;
    if (v.x > 0.75) discard;
    for (int row = 0; row < min(trips, 3); row++) {
        for (int column = 0; column < min(trips, 3); column++) {
            o.y = stir(o.y);
            if (o.y > 20.0) return;
        }
    }
    o.z = stir(o.z);
}
