// Places a grid of spinning boxes, one for each instance.
#version 450

layout(set = 0, binding = 0) uniform Frame {
    mat4 view_projection;
    vec3 eye;
    vec3 sun;
} frame;

layout(push_constant) uniform Motion {
    float time;
    int columns;
} motion;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec2 texture_position;
layout(location = 3) out vec4 paint;

void main() {
    vec2 cell = vec2(gl_InstanceIndex % motion.columns, gl_InstanceIndex / motion.columns);
    float angle = motion.time + 0.4 * float(gl_InstanceIndex);
    mat3 turn = mat3(cos(angle), 0, -sin(angle), 0, 1, 0, sin(angle), 0, cos(angle));
    vec2 centre = 3.0 * (cell - 0.5 * float(motion.columns - 1));

    world_position = turn * position + vec3(centre.x, 0.6 * sin(cell.x + 2.0 * cell.y), centre.y);
    world_normal = turn * normal;
    texture_position = uv;
    paint = 0.6 + 0.4 * cos(0.7 * cell.x + 0.5 * cell.y + vec4(0, 2, 4, 0));
    gl_Position = frame.view_projection * vec4(world_position, 1);
}
