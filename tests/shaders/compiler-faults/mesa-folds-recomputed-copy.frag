// Mesa sees through a double negation of `kept`, and then takes its numbers from `original`, which has changed.
// @targets essl100
// @input 0.0 i32 1
#version 450
layout(binding = 0) uniform Given { int index; };
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

float weigh(float parts[3]) {
    float copy[3] = parts;
    return copy[0] + copy[1] * 8.0 + copy[2] * 64.0 + parts[index];
}

float forward(float parts[3]) { return weigh(parts); }

void main() {
    float original[3] = float[](2.0, 3.0, 5.0);
    original[index] = v.x;
    float kept[3] = original;
    o = vec4(weigh(original));
    original[index] = 7.0;
    o.w = forward(kept);
}
