#version 450
#extension GL_EXT_spirv_intrinsics : require
// OpFmaKHR, as glslang makes it from an intrinsic.
// @targets vulkan glsl450
// @skip reference vulkan: lavapipe has no OpFmaKHR
// @skip validation: Debian 12's spirv-val predates the extension
// @input 0.0 f32 1.5 4.0 0.25
// @expect 0.0 f32 6.25
spirv_instruction(extensions = ["SPV_KHR_fma"], capabilities = [6030], id = 4427)
float fused(float first, float second, float addend);
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { float values[3]; };

void main() {
    values[0] = fused(values[0], values[1], values[2]);
}
