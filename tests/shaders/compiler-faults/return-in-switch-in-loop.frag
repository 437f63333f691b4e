// FXC turns a conditional `return` in a switch in a loop into a `break`.
// @targets hlsl30
// @with bytecode hlsl40 hlsl50:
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
    for (int i = 0; i < u.k; i++) {
        switch (int(v.x)) {
            case 2:
                if (v.y >= 2.0) {
                    return;
                }
                break;
            case 0:
                break;
        }
        o += 1.0;
    }
}
