// Takes each instance's material from an array that has no length.
#version 450
#extension GL_EXT_nonuniform_qualifier : require

layout(set = 1, binding = 1) uniform texture2D materials[];
layout(set = 1, binding = 2) uniform sampler nearest;

layout(location = 0) in float light;
layout(location = 1) in vec2 uv;
layout(location = 2) flat in uint material;

layout(location = 0) out vec4 color;

void main() {
    color = vec4(light * texture(nonuniformEXT(sampler2D(materials[nonuniformEXT(material)], nearest)), uv).rgb, 1);
}
