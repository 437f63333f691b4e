// In shader model 3, a boolean that a loop assigns is held in a float.
// @targets hlsl30
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    bool found = false;
    for (int i = 0; i < 2; i++) found = v.x * float(i) > 0.5;
    o = vec4(found);
}
