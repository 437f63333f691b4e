#version 450
#extension GL_EXT_fragment_shading_rate : require
// The primitive's shading rate.
// @targets vulkan hlsl64
// @skip all: lavapipe has no shading rates
void main() {
    gl_Position = vec4(1.0);
    gl_PrimitiveShadingRateEXT = gl_VertexIndex & 5;
}
