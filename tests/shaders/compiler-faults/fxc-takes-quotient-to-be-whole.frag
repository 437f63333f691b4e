// In shader model 3, FXC takes the operand of `floor` to be whole, and so drops one side of a sum in its fraction.
// @targets hlsl30
// @input 0.0 i32 1 2 3 0 5
#version 450
layout(binding = 0) uniform Given { ivec4 limits; int step; };
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
vec4 total;

void add(int terms[3]) {
    for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 4 && limits[i] <= limits.z; j++) {
            total = mod(total.yzwx * 3.0 + vec4(terms[0], terms[1], terms[2], 0), 1024.0);
        }
    }
}

void main() {
    total = vec4(0.0);
    if (v.x > 0.25) {
        for (int i = 0; i <= 1; i += 2) total = mod(total.yzwx * 3.0 + vec4(i, 0, 0, 0), 1024.0);
        if (v.y > 0.25) add(int[](step, step, 0));
    }
    o = total;
}
