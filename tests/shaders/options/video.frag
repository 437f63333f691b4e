#version 450
// An external sampler, and a default precision of mediump.
// @targets
// @with external essl100 essl300: --external-sampler 0:0 --float-precision mediump --int-precision mediump
// @skip essl100+external essl300+external webgl1+external webgl2+external: the harness has no external images
layout(binding = 0) uniform mediump sampler2D frame;
layout(location = 0) in highp vec2 uv;
layout(location = 0) out mediump vec4 color;

void main() {
    color = texture(frame, uv);
}
