#version 450

layout(location = 0) flat in vec2 provoked;
layout(location = 1) flat in uint number;
layout(location = 2) centroid in vec2 interpolated;
layout(location = 3, component = 1) in vec2 middle;
layout(location = 3, component = 3) in float last;
layout(location = 4) in vec3 gathered;
layout(location = 5) in mat2 square;

layout(location = 0) out vec4 color;

void main() {
    vec3 first = vec3(provoked, float(number) / 25.0) + vec3(interpolated, last);
    color = vec4(0.3 * first + 0.1 * (gathered + vec3(middle + square * vec2(1, 0.5), 0)), 1);
}
