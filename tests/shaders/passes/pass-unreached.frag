// An index that a specialisation constant gives is brought into range.
// @targets glsl450
#version 450
layout(constant_id = 0) const int LANE = 1;
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    o = vec4(v[LANE]);
}
