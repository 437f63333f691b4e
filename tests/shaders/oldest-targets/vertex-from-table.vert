// A vertex shader may index a constant table in shader model 3. A loop that searches it can make FXC fail with X5790.
// @also hlsl30 essl100
#version 450
layout(location = 0) in vec4 pick;
layout(location = 0) out vec2 uv;

const vec2 CORNERS[6] = vec2[](vec2(0, 1), vec2(1, 1), vec2(1, 0), vec2(0.5, 0), vec2(0, 0), vec2(0, 0.25));
const vec4 POSITIONS[6] = vec4[](vec4(-1, -1, 0.5, 1), vec4(1, -1, 0.5, 1), vec4(1, 1, 0.5, 1), vec4(0, 1, 0.5, 1), vec4(-1, 1, 0.5, 1), vec4(-1, 0, 0.5, 1));

void main() {
    int index = int(min(abs(pick.x) * 1.5, 5.0));
    uv = CORNERS[index];
    gl_Position = POSITIONS[index];
}
