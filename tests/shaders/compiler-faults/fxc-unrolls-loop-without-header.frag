// FXC cannot unroll the inner loop, whose test does not fit in its header (X3511).
// @targets hlsl50
// @passes --ssa-rewrite
// @input 0.0 i32 2
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) uniform Given { int count; };
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

void main() {
    o = v;
    for (int pass = 0; pass < count; pass++) {
        int i = 0;
        [[unroll]] while (i++ < 3) o = o.yzwx * float(i) + float(i);
    }
}
