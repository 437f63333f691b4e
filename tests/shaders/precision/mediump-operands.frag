#version 450
// ES takes an operation's precision from its operands, and llvmpipe really computes `mediump` in 16 bits. The
// products here are of full precision and overflow a half, though their operands are relaxed and exact.
// @flags: --allow flat-interpolated,integer-range
// @optimize
// @also glsl120 glsl330 essl100 essl300
layout(location = 0) flat in mediump int level;
layout(location = 0) out highp vec4 color;

highp float widen(highp float value) { return value; }

void main() {
    mediump float small = float(abs(level) + 300);
    highp float copy = small;
    highp int wide = level;
    color = vec4(copy * copy, widen(small) * 1001.0, float(wide * 100000), small);
}
