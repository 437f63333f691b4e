// On Direct3D, an interlock becomes a kind of view.
// @targets hlsl51
// @skip all: lavapipe has no interlock
#version 450
#extension GL_ARB_fragment_shader_interlock : require
layout(pixel_interlock_ordered) in;
layout(binding = 1) coherent buffer Data { uint a; };
layout(location = 0) out vec4 o;
void main() {
    beginInvocationInterlockARB();
    a = 7u;
    endInvocationInterlockARB();
    o = vec4(1);
}
