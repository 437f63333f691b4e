#version 460
#extension GL_ARM_tensors : require
// The size of a tensor, and reads and writes of its elements.
// @targets vulkan
// @spirv 1.6
// @skip all: lavapipe has no tensors
// @skip validation: Debian 12's spirv-val predates the extension
layout(local_size_x = 1) in;
layout(binding = 0) uniform tensorARM<float, 2> tensor;

void main() {
    float row[2];
    tensorReadARM(tensor, uint[](0u, tensorSizeARM(tensor, 1u) - 2u), row);
    tensorWriteARM(tensor, uint[](1u, 0u), row[0] + row[1]);
}
