// Mesa takes each inner loop to end on its first trip, since `step` is not above 13.
// @targets glsl330 essl100
// @input 0.0 i32 1
#version 450
layout(binding = 0) uniform Given { int mode; };
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

void main() {
    o = vec4(0.0);
    int trip = 0;
    while (mode < 8) {
        if (++trip > 2) break;
        for (int step = 0; step < 2; step++) {
            if (mode == 1 || step > 13) o = o.yzwx * 3.0 + v;
            else break;
        }
    }
    for (trip = 0; mode < 8;) {
        if (++trip > 2) break;
        for (int step = 0; step < 2; step++) {
            if (mode == 1 || step > 13) o = o.yzwx + v;
            else return;
        }
    }
}
