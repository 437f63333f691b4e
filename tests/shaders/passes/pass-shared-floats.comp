// Direct3D has atomics only on integers.
// @targets hlsl50
#version 450
#extension GL_EXT_shader_atomic_float : require
layout(binding = 0) buffer Data { float a; };
shared float total;
void main() {
    total = a;
    a = atomicExchange(total, 1.0) * 2.0;
}
