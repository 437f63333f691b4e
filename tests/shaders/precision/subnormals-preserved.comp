// Subnormal floats are kept by a flag of DXC from shader model 6.2. A mode for doubles, which it has none of, is no matter.
// @targets vulkan glsl450 hlsl60 hlsl62
// @refuse glsl450 hlsl60: float-controls
// @skip all: lavapipe does not keep subnormal floats
#version 450
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4464], 4459, 32);
spirv_execution_mode(capabilities = [4468], 4463, 64);
layout(binding = 0) buffer Data { float x; };

void main() {
    x *= 0.5;
}
