// ES has the query in an extension, which spells it otherwise.
// @targets essl320
// @uncompiled essl320: glslang lacks the extension
// @tolerance 1e-2
#version 450
layout(set = 0, binding = 0) uniform sampler2D albedo;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(textureQueryLod(albedo, uv), 0.0, 1.0);
}
