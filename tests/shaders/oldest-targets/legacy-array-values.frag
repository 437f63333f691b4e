#version 450
// Arrays that are constructed, assigned, compared, chosen, passed and returned, also inside structs.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
// @spirv 1.4
// @optimize
layout(binding = 0) uniform Inputs { vec2 points[3]; };
layout(location = 0) out vec4 color;
struct Path { vec2 points[3]; float width; };

vec2[3] reversed(vec2 values[3]) {
    return vec2[](values[2], values[1], values[0]);
}

Path widened(Path path) {
    path.width *= 2.0;
    return path;
}

void main() {
    vec2 forward[3] = points, backward[3] = reversed(points);
    vec2 chosen[3] = gl_FragCoord.x < 4.0 ? forward : backward;
    Path near = Path(chosen, 1.0), far = widened(Path(backward, 3.0));
    Path path = gl_FragCoord.y < 4.0 ? near : far;
    color = vec4(path.points[0], path.width, chosen == forward);
}
