#version 450
// A loop without a known bound runs to its end, well beyond a thousand trips.
// @targets vulkan glsl120 essl100 hlsl30
// @input 0.0 i32 5000
layout(binding = 0) uniform Limits { int count; };
layout(location = 0) out vec4 color;

void main() {
    color = vec4(0.0);
    for (int left = count; left > 0; left--) color.x += 1.0;
}
