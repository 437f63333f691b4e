// An unsigned limit whose top bit is set is not a negative one, which would end the loop at once.
// @targets essl100 hlsl30
// @flags: --allow all
// @skip all: the comparison is an approximation, so only the snapshot shows that the loop is not cut short
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    o = v;
    for (uint i = 0u; i < 0xffffffffu; i++) {
        o += v;
        if (o.x > 2.0) break;
    }
}
