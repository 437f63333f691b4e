#version 450
// The members of blocks and structs take consecutive locations, or those that they state.
// @also glsl150 glsl410 essl300
// @with blocks glsl450 essl320: --io-blocks
struct Surface { vec3 normal; vec2 uvs[2]; };

layout(location = 0) in vec4 position;
layout(location = 0) out Varyings { vec4 color; flat uint id; mat2 turn; } block;
layout(location = 4) out Surface surface;
out Scattered { layout(location = 10) float fog; layout(location = 8) vec2 glow; };

void main() {
    gl_Position = position;
    block.color = position.wzyx;
    block.id = floatBitsToUint(position.x);
    block.turn = mat2(position * 2.0);
    surface = Surface(position.yzw, vec2[](position.xz, position.wy));
    fog = position.z;
    glow = -position.xy;
}
