#version 450
// A subpass input as framebuffer fetch, and as a variable of fewer components.
// @targets
// @with fetch essl100 essl300: --framebuffer-fetch 0:0
// @with variable essl300: --subpass-variable 0:last_color:3 --header-line 'uniform highp vec3 last_color;'
// @attachment 0 0.0
// @uncompiled essl100+fetch essl300+fetch: glslang has no GL_EXT_shader_framebuffer_fetch
// @skip webgl1+fetch webgl2+fetch: WebGL has no framebuffer fetch
// @skip essl300+variable webgl2+variable: the variable does not hold the attachment
layout(binding = 0, input_attachment_index = 0) uniform subpassInput previous;
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 color;

void main() {
    color = tint;
    color.rgb *= subpassLoad(previous).rgb;
}
