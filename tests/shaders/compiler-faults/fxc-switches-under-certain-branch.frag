// The array asks for `[branch]`. FXC finds late that the inner test of `v.x` holds, and then rejects the switch under it.
// @targets hlsl40 hlsl50
// @input 0.0 i32 1
#version 450
layout(binding = 0) uniform Given { int stops; };
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

void main() {
    vec4 total = vec4(0.0);
    switch (int(v.x)) {
        case 0:
            int trip = 0;
            do total = mod(total.yzwx * 3.0 + float(trip), 1024.0); while (++trip < 4 && v.z == v.x);
        case 3:
            o = total;
            return;
        case 1:
            switch (int(v.x)) {
                case 1:
                    switch (int(v.z)) {
                        case 3:
                            if (stops != 0) { o = total; return; }
                            break;
                        case 1: break;
                    }
                    break;
                default:
                    vec4 unused[2] = vec4[](v, v.wzyx);
            }
    }
    o = total;
}
