#version 450
// Under the Vulkan memory model, coherence is a property of each access, and one barrier names its storage classes.
// @spirv 1.5
// @with bytecode hlsl50: --read-only-buffers uav
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { uvec4 v[16]; } src;
layout(binding = 1) buffer Outputs { uvec4 r[16]; } dst;
layout(binding = 2) workgroupcoherent buffer Mail { uint count; uint boxes[16]; };

void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 v = src.v[i];
    boxes[i] = v.x;
    atomicAdd(count, 1u, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
    dst.r[i].xy = uvec2(boxes[15u - i],
        atomicLoad(count, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquire));
}
