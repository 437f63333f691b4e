// FXC finds that `kept` does not always return a value (X3507).
// @targets hlsl40 hlsl50
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

float kept() {
    if (v.y > 0.5) discard;
    return v.z;
}

void main() {
    o = vec4(0.0);
    switch (int(v.x * 3.0)) {
    case 0:
        o.x = 1.0;
        break;
    case 1:
        o.y = kept();
        break;
    }
}
