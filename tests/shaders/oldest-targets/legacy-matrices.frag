#version 450
// Transposes, inverses, determinants, outer products and matrices made from matrices.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
// @tolerance 1e-3
// @with flat glsl120 essl100 essl310: --uniform-blocks flat
layout(binding = 0) uniform Inputs { mat4 large; mat3 medium; mat2 small; layout(row_major) mat3 turned; vec4 vector; };
layout(location = 0) out vec4 inverses;
layout(location = 1) out vec4 determinants;
layout(location = 2) out vec4 others;

void main() {
    inverses = inverse(large) * vector + vec4(inverse(medium) * vector.xyz, (inverse(small) * vector.xy).y);
    determinants = vec4(determinant(large), determinant(medium), determinant(small), turned[0][1]);
    others = transpose(large)[1] + outerProduct(vector, vector.wzyx)[2] + mat4(medium)[3] + (mat3(large) * turned)[1].xyzz;
}
