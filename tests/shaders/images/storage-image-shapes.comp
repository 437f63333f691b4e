#version 450
// Loads, stores, sizes and atomics on every shape of storage image. HLSL sees a cube as an array of six faces.
layout(local_size_x = 4, local_size_y = 2) in;

layout(binding = 0) buffer Outputs { ivec4 sizes[2]; uvec4 old[8]; };
layout(binding = 1, r32ui) uniform uimage2DArray stack;
layout(binding = 2, r32i) uniform iimage3D volume;
layout(binding = 3, r32f) uniform imageCube cube;
layout(binding = 4, r32ui) uniform uimageBuffer row;

void main() {
    uint i = gl_LocalInvocationIndex;
    ivec3 at = ivec3(gl_LocalInvocationID.xy, i % 3u);
    uint guess = imageLoad(stack, at).x + (i & 1u);
    old[i] = uvec4(imageAtomicCompSwap(stack, at, guess, i), imageAtomicMin(volume, at, -5),
                   imageAtomicAdd(row, int(i), 3u), imageAtomicMax(stack, at + ivec3(4, 0, 0), 0x80000000u));
    imageStore(cube, at + ivec3(0, 0, 3), imageLoad(cube, at) * 2.0);
    if (i == 0u) {
        sizes[0] = ivec4(imageSize(stack), imageSize(row));
        sizes[1] = ivec4(imageSize(volume), imageSize(cube).y);
    }
}
