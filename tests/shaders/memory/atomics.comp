#version 450
// Every atomic returns the old value, in buffers and in shared memory. Compare-exchange succeeds for even
// invocations alone, so swapped operands show.
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { uvec4 v[16]; } src;
layout(binding = 1) buffer Outputs { uvec4 r[16][4]; } dst;
layout(binding = 2) buffer Cells { uint total; uint cells[16]; int signedCells[16]; };

shared uint scratch[16];
shared int lowest;

void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 v = src.v[i];
    if (i == 0u) lowest = 0;
    scratch[i] = v.w;
    barrier();
    uint guess = cells[i] + (i & 1u);
    dst.r[i][0] = uvec4(atomicCompSwap(cells[i], guess, v.x), atomicAdd(cells[i], v.y), atomicMin(cells[i], v.z),
        atomicMax(cells[i], v.w));
    dst.r[i][1] = uvec4(atomicAnd(cells[i], v.x), atomicOr(cells[i], v.y), atomicXor(cells[i], v.z),
        atomicExchange(cells[i], v.w));
    dst.r[i][2].xy = uvec2(atomicMin(signedCells[i], int(v.x)), atomicMax(signedCells[i], int(v.y)));
    dst.r[i][2].zw = uvec2(atomicCompSwap(scratch[i], v.w + (i & 1u), v.x), atomicMax(scratch[i], v.y));
    atomicAdd(total, v.x);
    atomicMin(lowest, int(v.z));
    barrier();
    dst.r[i][3].xy = uvec2(scratch[i], lowest);
}
