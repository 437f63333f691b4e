#version 460
#extension GL_EXT_ray_tracing : require
// The harness changes the literal in this shader's translations, and expects to notice in the payload.
// @targets vulkan hlsl65
// @spirv 1.4
layout(location = 0) rayPayloadInEXT vec4 payload;

void main() {
    payload.x = gl_HitTEXT * 1234.0;
}
