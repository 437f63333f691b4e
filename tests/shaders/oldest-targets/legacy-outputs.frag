#version 450
// Outputs that are narrow, in an array, or read back, with the depth, the facing, a discard and integer varyings.
// @flags: --allow flat-interpolated
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
layout(location = 0) flat in ivec2 cell;
layout(location = 1) flat in uint material;
layout(location = 2) in Surface { vec3 normal; float height; } surface;
layout(location = 0) out vec2 narrow;
layout(location = 1) out vec4 layers[2];
layout(location = 3) out float single;

void main() {
    if (gl_FragCoord.x + gl_FragCoord.y < 3.0) discard;
    narrow = vec2(cell / 3);
    narrow.y += narrow.x;
    for (int layer = 0; layer < 2; layer++) layers[layer] = vec4(surface.normal, layer);
    single = float(material == 7u) + float(material) + (gl_FrontFacing ? 0.5 : 0.25);
    gl_FragDepth = surface.height;
}
