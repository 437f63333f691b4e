#version 450
#extension GL_ARB_shader_clock : require
#extension GL_EXT_shader_realtime_clock : require
#extension GL_ARB_gpu_shader_int64 : require
// Both clocks, in both forms.
// @targets vulkan glsl450
// @skip all: no two runs read the same time
layout(local_size_x = 1) in;
layout(binding = 0) buffer Times { uint64_t wide[2]; uvec2 pairs[2]; };

void main() {
    wide = uint64_t[](clockARB(), clockRealtimeEXT());
    pairs = uvec2[](clock2x32ARB(), clockRealtime2x32EXT());
}
