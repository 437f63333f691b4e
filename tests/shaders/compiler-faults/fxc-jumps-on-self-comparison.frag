// FXC finds late that the condition always holds, and then rejects the `continue` under it.
// @targets hlsl40 hlsl50
#version 450
layout(binding = 0) uniform Settings { uvec4 counts; vec4 tint; };
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

void main() {
    vec4 total = vec4(0.0);
    int trip = 0;
    while (true) {
        if (trip++ >= 1) break;
        if (all(greaterThanEqual(counts, counts))) {
            switch (int(v.x)) {
                case 0: total = total.yzwx * 3.0 + tint; break;
                case 2: continue;
            }
            uvec4 pair[2] = uvec4[](counts % 61u, counts % 7u);
            total = total.yzwx * 3.0 + vec4(pair[0].y, pair[1].y, pair[0].x, pair[1].x);
        }
    }
    o = total;
}
