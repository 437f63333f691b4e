// FXC compares a constant with itself for the `break` of shader model 3, so the outer loop would make 255 trips.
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
    o = vec4(-1.0, 0.0, 0.0, 0.0);
    for (int i = 0; i < 1 && v.x < 3.0; i++) {
        for (int j = 0; j < u.k; j++) {
            o.x += v.y;
        }
    }
}
