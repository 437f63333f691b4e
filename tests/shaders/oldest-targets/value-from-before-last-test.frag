// An optimiser lets the code after each loop use a value that is computed just before the test that ends it.
// @targets essl100 hlsl30
// @optimize
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

void main() {
    int count = 0;
    float sum = 0.0, scaled;
    while (count++ < 3) sum += v.x;
    for (int i = 0;; i++) {
        scaled = v.y * float(i);
        if (i >= 3) break;
        sum += scaled;
    }
    o = vec4(sum, count, scaled, 1.0);
}
