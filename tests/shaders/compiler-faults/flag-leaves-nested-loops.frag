// Shader model 3 gets no jumps. GLSL ES 1.00 gets counted loops.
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
    for (int i = 0; i < u.k; i++) {
        switch (int(v.y)) {
            case 1:
                if (v.x < 3.0) {
                    return;
                }
        }
        o += 1.0;
    }
}
