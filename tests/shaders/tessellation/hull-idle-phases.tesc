#version 450
// What outlives a barrier has to last through phases that do not use it, also where only a called function does.
// @targets vulkan glsl450
// @with quads hlsl50 hlsl60: --tessellation quads,equal,ccw --patch-size 3
layout(vertices = 3) out;
layout(location = 0) in vec4 given[];
layout(location = 0) out vec4 first[];
layout(location = 1) out vec4 second[];
layout(location = 2) out vec4 third[];

float only_in_calls = 2.0;
vec4 late;
float in_one_phase;

float advance(float amount) {
    only_in_calls += amount;
    return only_in_calls;
}

float advance_twice(float amount) {
    return advance(advance(amount));
}

void main() {
    int next = (gl_InvocationID + 1) % 3;
    vec4 early = given[gl_InvocationID] + float(gl_InvocationID);
    float parts[2] = float[](early.x, early.y);
    first[gl_InvocationID] = early * advance(early.z);
    barrier();
    in_one_phase = first[next].x;
    late = first[next] + in_one_phase;
    vec4 middle = late.yzwx;
    barrier();
    second[gl_InvocationID] = given[next];
    parts[gl_InvocationID % 2] += 1.0;
    barrier();
    middle.x += advance_twice(second[next].w);
    barrier();
    third[gl_InvocationID] = early + middle + late + parts[0] - parts[1] + only_in_calls;
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_TessLevelOuter = float[](1.0, 2.0, 1.0, 2.0);
    gl_TessLevelInner = float[](2.0, 1.0);
}
