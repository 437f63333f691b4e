// In shader model 3, FXC crashes on each of these variables.
// @targets hlsl30
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

void lower(inout float x) { x = -floor(v.z); }

void main() {
    float gap = 2.0, level = 1.0, total = 0.0;
    int offset = 3, count = 31;
    for (int i = 0; i < 40; i++) {
        if (v.x > 0.25) gap = abs(v.x - v.y);
        if (v.y > 0.25) lower(level);
        offset = v.z > 0.25 ? -(i + 1) : offset;
        if (v.w > 0.25) count = clamp(-(1 - count), -64, 64);
        total = total * 0.5 + gap + level + float(offset + count);
    }
    o = vec4(gap, level, offset, total);
}
