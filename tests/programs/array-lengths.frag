#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D maps[];
layout(location = 0) out vec4 colour;

void main() {
    colour = texture(maps[3], gl_FragCoord.xy);
}
