// The sum rounds to `big`, so red is 0, also where the target has no `precise`.
// @targets glsl450 essl300 glsl140
// @refuse glsl140: precise-dropped
// @input 0.0 f32 16777216 1
// @show-all
#version 450
layout(set = 0, binding = 0) uniform Terms { float big; float small; };
layout(location = 0) out vec4 colour;

void main() {
    precise float sum = big + small;
    precise float kept = sum - big;
    colour = vec4(kept, 0.0, 0.0, 1.0);
}
