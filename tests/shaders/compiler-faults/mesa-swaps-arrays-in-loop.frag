// Once optimised, only `front` is indexed at run time. Mesa takes a stale copy of `back` all the same.
// @targets glsl330 glsl450
// @passes -O
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

void main() {
    float front[3] = float[](2.5, 0.0, v.z), back[3] = float[](0.0, 0.0, v.y);
    int trip = 0;
    while (trip++ < 3) {
        front[min(trip, 2)] = v.w < 0.5 ? front[min(trip, 2)] : v.x;
        float held[3] = front;
        front = back;
        back = held;
    }
    o = vec4(front[0] + front[1] * 4.0, front[2], back[0] + back[1] * 4.0, back[2]);
}
