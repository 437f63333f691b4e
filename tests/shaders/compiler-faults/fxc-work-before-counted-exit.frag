// FXC drops the work before the exit of a counted loop, in shader model 3.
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
    float sum = 0.0, result = 0.0;
    for (int i = 0;; i++) {
        if (i >= 16) {
            result = sum;
            break;
        }
        sum += v.x;
        if (sum > 20.0) {
            result = -1.0;
            break;
        }
    }
    o = vec4(result);
}
