#version 450
// Products of matrices that are not square, so that a transposed convention or a per-element `*` shows.
// @optimize
// @tolerance 1e-4
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 4) in;

struct Operands { mat3x2 wide; mat2x3 tall; mat2 two; mat3 three; mat4 four; vec4 v; };
struct Results { mat2 small; mat3 large; mat2x3 turned; mat3x2 outer; mat2 two; mat3 three; mat4 four; vec4 v[3]; };

layout(binding = 0) readonly buffer Inputs { Operands operands[4]; };
layout(binding = 1) buffer Outputs { Results results[4]; };

void main() {
    Operands o = operands[gl_LocalInvocationIndex];
    Results r;
    r.small = o.wide * o.tall + matrixCompMult(o.two, transpose(o.two));
    r.large = o.tall * o.wide * 0.5 - mat3(o.four);
    r.turned = transpose(o.wide) + -o.tall;
    r.outer = outerProduct(o.v.xy, o.v.yzw);
    r.two = inverse(o.two + mat2(10.0));
    r.three = inverse(o.three + mat3(15.0));
    r.four = inverse(o.four + mat4(20.0));
    r.v[0] = vec4(o.wide * o.v.xyz, o.v.xyz * o.tall);
    r.v[1] = vec4(determinant(o.two), determinant(o.three), determinant(o.four), o.wide[2][1]);
    r.v[2] = vec4(o.tall[1], (mat2(o.v) * o.v.zw).x);
    results[gl_LocalInvocationIndex] = r;
}
