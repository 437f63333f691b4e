#version 450
// Every operation on matrices that are not square, from uniforms of either majorness and from varyings.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
layout(binding = 0) uniform Inputs { mat4x3 wide; layout(row_major) mat2x3 tall; mat3x2 pair[2]; vec4 vector; };
layout(location = 0) in mat2x4 varied;
layout(location = 0) out vec4 products;
layout(location = 1) out vec4 others;

mat3x2 scaled(mat3x2 matrix, float factor) {
    return matrix * factor + matrixCompMult(matrix, matrix);
}

void main() {
    products = vec4(wide * vector, (vector.xyz * tall).y) + varied * vector.xy + (pair[1] * wide)[3].xyxy;
    mat2x3 local = transpose(scaled(pair[0], 2.0)) - tall;
    local[1].z = 5.0;
    others = vec4(local * vector.zw, outerProduct(vector.xyz, vector.zw)[1].z) + (tall * pair[0])[2].xyzz;
}
