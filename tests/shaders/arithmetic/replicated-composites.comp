#version 450
#pragma use_replicated_composites
// Composites that name their one constituent once.
// @targets vulkan glsl450 essl310
// @skip validation: Debian 12's spirv-val predates the extension
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { vec4 vectors[2]; mat2 matrix; float source; };

void main() {
    vectors[0] = vec4(source);
    vectors[1] = vec4(2.5);
    matrix = mat2(vectors[0].xy, vectors[0].xy);
}
