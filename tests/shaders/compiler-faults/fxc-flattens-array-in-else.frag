// The guard around the array keeps its hint in the `else` of an `if` that has one too.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
layout(binding = 0) uniform Given { uvec4 n; float limit; };
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

void main() {
    vec4 total = v;
    int trips = 0;
    bool is_done = false;
    while (limit > v.w - 8.0) {
        if (++trips > 3) is_done = true;
        if (v.x > 5.0) {
            total.x += 1.0;
        } else if (!is_done) {
            bool tests[2] = bool[](!(6u < n.z), n.x < 0u);
            total = mod(total.yzwx * 3.0 + vec4(tests[1], tests[0], 0.0, 0.0), 1024.0);
        }
        if (is_done) break;
    }
    o = total;
}
