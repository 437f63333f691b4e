// The second source of a blend is `SV_Target1`, so the buffer goes to `u2`.
// @targets hlsl50
// @skip all: the count depends on helper lanes
#version 450
layout(location = 0, index = 0) out vec4 colour;
layout(location = 0, index = 1) out vec4 weight;
layout(binding = 1) buffer Count { uint count; };
void main() { colour = vec4(1); weight = vec4(0.5); atomicAdd(count, 1u); }
