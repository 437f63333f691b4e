#version 450
#extension GL_EXT_texture_shadow_lod : require
// A level on cube and array shadows: zero needs nothing, any other needs an extension.
// @targets vulkan glsl330 glsl450 essl320
layout(binding = 0) uniform samplerCubeShadow point;
layout(binding = 1) uniform sampler2DArrayShadow cascades;
layout(location = 0) out vec4 lit;

void main() {
    vec2 uv = (gl_FragCoord.xy + 0.2) / vec2(16.0, 8.0);
    lit = vec4(textureLod(point, vec4(uv + 0.01, 1.0, 0.5), 0.0), textureLod(cascades, vec4(uv, 1.0, 0.5), 0.0),
        textureLod(point, vec4(uv + 0.01, 1.0, 0.5), 1.0), textureLod(cascades, vec4(uv, 1.0, 0.5), 2.0));
}
