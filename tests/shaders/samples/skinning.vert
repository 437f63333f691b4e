// @show-all
#version 450
// Matrices, integer attributes, and the vertex and instance indices.
layout(binding = 0) uniform Camera { mat4 viewProjection; };
layout(binding = 1) readonly buffer Skeleton { mat4x3 joints[]; };

layout(location = 0) in vec3 position;
layout(location = 1) in uvec2 joint;
layout(location = 2) in float weight;
layout(location = 0) out vec3 worldPosition;
layout(location = 1) flat out ivec2 ids;

void main() {
    mat4x3 skin = joints[joint.x & 63u] * weight + joints[joint.y & 63u] * (1.0 - weight);
    worldPosition = skin * vec4(position, 1.0);
    ids = ivec2(gl_VertexIndex, gl_InstanceIndex);
    gl_Position = viewProjection * vec4(worldPosition, 1.0);
}
