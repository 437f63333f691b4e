// A member stays at its offset when the host shortens the array before it.
// @targets glsl450 essl310 hlsl50
// @with short glsl450 essl310 hlsl50: --header-line '#define SPVX_CONSTANT_0 2'
#version 450
layout(constant_id = 0) const int N = 4;
layout(binding = 0) buffer B { uint result; };
layout(binding = 1) uniform U { uvec4 lights[N]; uvec4 after; };
void main() { result = lights[0].x + after.x; }
