// The inner switch is written as a loop of one trip, in which FXC fails internally on the discard.
// @targets hlsl50
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

void main() {
    vec4 total = vec4(0.0);
    switch (int(v.z * 3.0)) {
    case 1:
        switch (int(v.w * 4.0)) {
        case 1:
            total = mod(vec4(abs(int(v.x * 100.0)) % 61), 16.0);
            break;
        case 3:
            if (v.y > 0.5) discard;
        case 2:
            if (v.x > 0.5) break;
        case 0:
            total.y = 1.0;
        }
        break;
    case 2:
        if (v.x > 0.25) break;
        total.z = 1.0;
    }
    o = total;
}
