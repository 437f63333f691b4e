// `GL_EXT_gpu_shader4` gives GLSL 1.20 the operators on bits, and integers that pass 2^24.
// @targets vulkan
// @with shader4 glsl120: --extensions GL_EXT_gpu_shader4
// @uncompiled glsl120+shader4: glslang lacks the extension
#version 450
layout(location = 0) out vec4 colour;

void main() {
    ivec2 pixel = clamp(ivec2(gl_FragCoord.xy), 0, 255);
    colour = vec4(((pixel.x << 22) | pixel.y) % 1021, (pixel.x ^ 5) % 3, abs(~pixel.y >> 1), uint(pixel.x) % 3u);
}
