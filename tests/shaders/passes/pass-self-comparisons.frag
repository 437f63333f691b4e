// In shader model 3, FXC takes these conditions to be always true.
// @targets hlsl30
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

float stir(float x) { return mod(x * 3.0 + 1.0, 1024.0); }

bool is_high(int unused) { return v.y > 0.5; }

void main() {
    float a = stir(0.0), x = v.x;
    if ((x > 0.5) != (x > 0.5)) a = stir(a);
    if ((v.z > 0.5) != mix(v.z > 0.5, v.z > 0.5, v.w > 0.5)) a = stir(a);
    if (is_high(1) != is_high(2)) a = stir(a);
    float last = v.y;
    if (v.w > 0.5) last = 4.0;
    if (!(last < last) && last > 3.0) a = stir(a);
    o = vec4(a, all(bvec2(x < v.y, !(x < x))), 0.0, 1.0);
}
