// Direct3D wants a miss shader to take the caller's payload, even if it does not touch it.
// @targets hlsl63
// @spirv 1.4
// @refuse hlsl63: payload-assumed
// @with given hlsl63: --payload-size 16
// @skip all: the harness's ray generation shader has a payload of its own
#version 460
#extension GL_EXT_ray_tracing : require
layout(binding = 0) buffer Count { uint misses; };

void main() {
    atomicAdd(misses, 1u);
}
