// FXC loses an `if` that has `continue`, a loop and `break`, in shader model 3.
// @targets essl100 hlsl30
// @input 0.0 i32 4
// @input 0.0 f32 2.0
// @tolerance 0
// @optimize
#version 450
layout(binding = 0) uniform Given { int k; float s; } u;
layout(location = 0) out vec4 o;

void main() {
    vec2 v = floor(gl_FragCoord.xy);
    o = vec4(0.0);
    for (int i = 0; i < 3; i++) {
        if (v.y <= u.s) {
            if (u.k < v.x) {
                continue;
            }
            for (int j = 2; j > 0; j--) {
            }
            break;
        }
        o += 1.0;
    }
}
