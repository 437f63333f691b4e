#version 450
// One struct lies in std140, in std430 and in push constants, which default to std430, and is copied between them
// and through a local variable by `OpCopyLogical`.
// @spirv 1.4
// @optimize
// @with bytecode hlsl50: --read-only-buffers uav
struct Curve { float knots[3]; mat2 basis; vec2 ends[2]; };

layout(binding = 0) uniform Constants { Curve curve; } u;
layout(binding = 1) buffer Storage { Curve curves[3]; } s;
layout(push_constant) uniform Push { layout(offset = 8) uint pick; Curve curve; } pc;

Curve reversed(Curve c) { return Curve(float[](c.knots[2], c.knots[1], c.knots[0]), transpose(c.basis), c.ends); }

void main() {
    Curve local = s.curves[2];
    local.knots[pc.pick % 3u] = pc.curve.knots[pc.pick % 3u];
    s.curves[0] = u.curve;
    s.curves[1] = reversed(pc.curve);
    s.curves[2] = local;
}
