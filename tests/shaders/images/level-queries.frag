#version 450
// A level query has two results: the level that is used, and the one computed before clamping.
// @uncompiled essl310: glslang lacks `GL_EXT_texture_query_lod`
// @tolerance 0.1
layout(binding = 0) uniform sampler2D plane;
layout(location = 0) out vec4 levels;
layout(location = 1) out int count;

void main() {
    levels = vec4(textureQueryLod(plane, gl_FragCoord.xy * 4.0), textureQueryLod(plane, gl_FragCoord.xy / 64.0));
    count = textureQueryLevels(plane);
}
