#version 450
// Vulkan asks for `flat` only in the fragment shader; where stages link by name, the vertex shader needs it too.
// @targets vulkan glsl130 glsl150 glsl330 glsl410 essl300
layout(location = 0) in ivec4 numbers;
layout(location = 0) out ivec2 cell;
layout(location = 1) out uint mask;

void main() {
    gl_Position = vec4(1.0);
    cell = numbers.xy;
    mask = uint(numbers.z);
}
