#version 450
#extension GL_AMD_gcn_shader : require
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_ARB_gpu_shader_int64 : require
// Cube faces, the time, and AMD's half floats.
// @targets vulkan glsl450
// @skip all: Mesa's software drivers lack the extension
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { vec3 direction; uint64_t time; f16vec2 halves; };

void main() {
    direction = vec3(cubeFaceCoordAMD(direction), cubeFaceIndexAMD(direction));
    time = timeAMD();
    halves = max(halves, halves.yx * 2.0hf);
}
