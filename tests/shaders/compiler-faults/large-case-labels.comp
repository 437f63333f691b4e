#version 450
// FXC drops a case with the top bit set when it knows the range of the selector.
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 6) in;
layout(binding = 0) buffer Results { uint results[]; };

void main() {
    uint i = gl_LocalInvocationIndex;
    switch (i % 3u + 3552768396u) {
        case 3552768396u: results[i] = 10u; break;
        case 3552768397u: results[i] = 20u; break;
    }
}
