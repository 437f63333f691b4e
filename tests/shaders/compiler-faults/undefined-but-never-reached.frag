// FXC rejects an index that is out of range after inlining, though it is never reached.
// @targets hlsl30 hlsl40 hlsl50
// @integers 0 2
#version 450
layout(set = 0, binding = 0) uniform Lights { vec4 colours[2]; int count; } lights;
layout(location = 0) out vec4 colour;

vec4 light(int k) {
    return k < lights.count ? lights.colours[k] : vec4(0.0);
}

void main() {
    colour = light(0) + light(1) + light(2);
}
