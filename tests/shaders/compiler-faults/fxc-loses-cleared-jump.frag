// Once optimised, this shader loses its discard in FXC if 0 stands for no jump.
// @targets hlsl30
// @optimize
#version 450
layout(binding = 0) uniform Given { vec4 tint; float top, mark; };
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

void main() {
    vec4 total = vec4(0.0);
    int kind = int(v.x * 4.0);
    switch (kind) {
    case 3:
        break;
    case 1:
        switch (kind) {
        case 3:
            total = mod(floor(tint / 4.0), 1024.0);
        case 2:
            if (gl_FragCoord.y >= top) {
                for (int i = 0; i < 1; i++) {
                    if (v.w != mark) {
                        o = total;
                        return;
                    }
                }
            }
        }
    case -1:
        if (v.y > 0.5) discard;
    }
    o = total;
}
