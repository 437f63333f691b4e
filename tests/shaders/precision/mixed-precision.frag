#version 450
// Full-precision results from relaxed operands keep their digits, in arithmetic, built-ins, conversions and calls.
// @targets vulkan essl100 essl300 essl310
// @input 0.0 f32 1000.0 0.0009765625 3.0 0.5
// @input 0.0 i32 300 200
// @optimize
// @with mediump essl100 essl300 essl310: --float-precision mediump --int-precision mediump
layout(binding = 0) uniform Inputs { mediump vec4 low; mediump ivec2 small; };
layout(location = 0) out highp vec4 sums;
layout(location = 1) out highp vec4 others;

highp float squared(highp float value) {
    return value * value;
}

void main() {
    highp vec4 full = low;
    highp ivec2 wide = small;
    sums = vec4(full.x + full.y, full.x * full.x, dot(full, full), full.x + 0.001);
    others = vec4(wide.x * wide.y, squared(low.x), mix(full.x, full.y, 0.001), float(wide.x) * 1000.5);
}
