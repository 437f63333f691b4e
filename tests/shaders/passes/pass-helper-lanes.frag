// A helper lane skips a loop that waits for a compare-exchange.
// @targets hlsl50
#version 450
#extension GL_EXT_shader_atomic_float : require
layout(binding = 1) buffer Data { float a; };
layout(location = 0) out vec4 o;
void main() {
    atomicAdd(a, 1.0);
    o = vec4(1);
}
