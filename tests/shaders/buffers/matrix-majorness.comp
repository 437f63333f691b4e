#version 450
// Row- and column-major matrices in uniform and storage buffers: read and written whole, by column and by element,
// also inside arrays of structs. Stores leave the padding alone.
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 3) in;

struct Joint { float weight; mat2x3 tall; mat3x2 wide[2]; };

layout(binding = 0) uniform Constants {
    layout(row_major) Joint rows[3];
    layout(column_major) Joint columns[3];
    layout(row_major) mat4x2 flat4;
    mat2 small;
    float after;
} u;
layout(binding = 1) buffer Storage {
    layout(row_major) Joint rows[3];
    layout(column_major) Joint columns[3];
    layout(row_major) mat3x4 pieces[3];
    vec4 read[3][2];
} s;

void main() {
    uint i = gl_LocalInvocationIndex;
    s.read[i][0] = vec4(s.rows[i].tall[i & 1u], s.rows[i].wide[1][i][1]);
    s.read[i][1] = vec4(u.flat4[i] + u.small[1] * u.after, s.columns[i].wide[0] * u.rows[i].tall[1]);
    s.rows[i] = u.columns[2u - i];
    s.columns[i] = u.rows[2u - i];
    s.pieces[i][i] = vec4(u.rows[i].wide[i & 1u][2], u.columns[i].wide[1][i]);
    s.pieces[i][2u - i][i] = u.rows[1].tall[1][i];
}
