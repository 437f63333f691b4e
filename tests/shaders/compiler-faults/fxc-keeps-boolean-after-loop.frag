// Once optimised, this module computes `is_high` in the inner loop and uses it after both, with no variable.
// @targets hlsl30
// @optimize
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
layout(binding = 0) uniform Limits { float least; int count; };

void main() {
    o = v;
    for (int round = 0; round < 2; round++) {
        bool is_high;
        int outer = 0;
        do {
            int inner = 0;
            do {
                is_high = least > -1.0;
                if (is_high) o = fract(o.yzwx * 2.0);
            } while (++inner < 2 && count > outer);
        } while (++outer < 4 && v.x > 0.5);
        if (is_high) o += 0.5;
        if (is_high && fract(o.x) < v.y) o.y += 1.0;
    }
}
