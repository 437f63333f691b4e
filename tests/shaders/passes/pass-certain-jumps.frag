// Every element of each array is true at its test, so FXC finds that the `else` is dead, and crashes on its store.
// @targets hlsl40 hlsl50
// @input 0.0 i32 1
#version 450
layout(binding = 0) uniform Given { int index; };
layout(location = 0) out vec4 o;

void main() {
    bool seen[2] = bool[](true, true);
    if (seen[index]) {
        o = vec4(1.0);
        return;
    } else {
        seen[0] = index > 3;
    }
    if (seen[0]) {
        o = vec4(2.0);
        return;
    }
    o = vec4(3.0);
    bool again[2] = bool[](true, true);
    for (int trip = 0; trip < index + 2; trip++) {
        if (again[index]) {
            o += 1.0;
            break;
        } else {
            again[0] = index > 3;
        }
        if (again[0]) return;
    }
}
