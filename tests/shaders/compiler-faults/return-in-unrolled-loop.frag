// FXC drops a `return` from a loop of one trip, if a `break` of the loop around it follows.
// @targets hlsl60
// @with bytecode hlsl50:
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

void main() {
    o = vec4(0.0);
    for (int i = 0; i <= 4; i += 2) {
        if (v.x * float(i + 1) > 0.5) {
            o += v;
            for (int j = 0; j <= 1; j += 2) {
                if (i == j) return;
                o = o.yzwx * 3.0;
            }
            break;
        }
        o += float(i);
    }
    o += 7.0;
}
