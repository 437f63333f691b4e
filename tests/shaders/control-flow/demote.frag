#version 450
// A demoted invocation runs on and feeds its neighbours' derivatives, but its stores and atomics have no effect.
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) buffer Marks { uint survivors; uint marks[64]; };
layout(location = 0) out vec4 color;

void main() {
    uvec2 pixel = uvec2(gl_FragCoord.xy);
    bool doomed = (pixel.x + 2u * pixel.y) % 3u == 0u;
    float value = 1.0;
    if (doomed) {
        demote;
        value = 5.0;
    }
    value *= gl_FragCoord.x;
    color = vec4(dFdx(value), dFdy(value), value, 1.0);
    marks[pixel.y * 8u + pixel.x] = 1u;
    atomicAdd(survivors, 1u);
}
