#version 450
// ES and GLSL 4.10 pass no array of structs, and no array for each vertex, so each element is a variable.
// @targets vulkan glsl410 glsl450 essl320
layout(vertices = 3) out;
struct Weight { vec2 at; float value; };
layout(location = 0) in vec4 given[];
layout(location = 0) out vec2 pairs[][2];
layout(location = 2) patch out Weight weights[3];

void main() {
    int odd = gl_PrimitiveID & 1;
    pairs[gl_InvocationID][odd] = given[gl_InvocationID].xy;
    pairs[gl_InvocationID][1 - odd] = given[gl_InvocationID].zw;
    weights[gl_InvocationID] = Weight(given[0].xy, given[gl_InvocationID].z);
    barrier();
    gl_out[gl_InvocationID].gl_Position = vec4(pairs[2 - gl_InvocationID][odd], weights[odd].at.y, weights[2].value);
    gl_TessLevelOuter = float[](1.0, 2.0, 1.0, 2.0);
    gl_TessLevelInner = float[](2.0, 1.0);
}
