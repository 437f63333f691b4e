// On request, each result gets a variable.
// @targets glsl450
// @flags: --cross temporaries
#version 450
layout(binding = 0) buffer Data { uint a, b; };
void main() {
    b = a * 3u + 1u;
}
