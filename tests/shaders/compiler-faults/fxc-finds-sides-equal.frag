// In shader model 3, FXC finds from the range of `i` that the sides are equal, and then takes the arm for unequal ones.
// @targets hlsl30
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

vec4 stir(vec4 x, float added) { return mod(x.yzwx * 3.0 + added, 1024.0); }

void main() {
    vec4 clamped = vec4(0.0), subtracted = vec4(0.0);
    vec2 skip = vec2(-1.0);
    for (int i = 2; i > 0; i--) {
        vec4 old = clamped;
        for (int j = 0; j <= 1; j += 2) old = stir(old, float(j));
        if (i != clamp(i, 1, 2)) { clamped = stir(old, floor(v.x * 4.0));  skip.x = 4.0; }
        if (skip.x < 1.0) clamped = stir(old, 1.0);
    }
    for (int i = 2; i > 0; i--) {
        vec4 old = subtracted;
        for (int j = 0; j <= 1; j += 2) old = stir(old, float(j));
        if (i - abs(i) != 0) { subtracted = stir(old, floor(v.x * 4.0));  skip.y = 4.0; }
        if (skip.y < 1.0) subtracted = stir(old, 1.0);
    }
    o = vec4(clamped.xw, subtracted.xw);
}
