#version 450
// Invocations trade values through a coherent buffer, an image and shared memory, across barriers of each class.
// A volatile load is repeated after the barrier, not reused.
// @optimize
layout(local_size_x = 16, local_size_y = 4) in;

layout(binding = 0) coherent buffer Mail { uint boxes[64]; };
layout(binding = 1) volatile buffer Flag { uint flag; };
layout(binding = 2) restrict writeonly buffer Outputs { uvec4 r[64]; };
layout(binding = 3, r32ui) uniform coherent uimage2D board;

shared uint notes[64];

void main() {
    uint i = gl_LocalInvocationIndex;
    ivec2 pixel = ivec2(gl_LocalInvocationID.xy);
    uint before = flag;
    boxes[i] += i;
    memoryBarrierBuffer();
    barrier();
    imageStore(board, pixel, uvec4(boxes[63u - i]));
    if (i == 63u) flag = 5u;
    memoryBarrierImage();
    memoryBarrier();
    barrier();
    notes[i] = imageLoad(board, pixel ^ ivec2(5, 2)).x;
    memoryBarrierShared();
    groupMemoryBarrier();
    barrier();
    r[i] = uvec4(notes[i ^ 33u], before, flag, 0u);
}
