// Pulls each vertex through a buffer address, and each instance from a storage buffer.
#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require

struct Vertex {
    vec3 position;
    vec3 normal;
    vec2 uv;
};

struct Instance {
    mat4 model;
    uint material;
};

layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Mesh {
    Vertex vertices[];
};

layout(set = 0, binding = 0) uniform Frame {
    mat4 view_projection;
    vec3 eye;
    vec3 sun;
} frame;

layout(set = 1, binding = 0) readonly buffer Instances {
    Instance instances[];
};

layout(push_constant) uniform Draw {
    Mesh mesh;
} draw;

layout(location = 0) out float light;
layout(location = 1) out vec2 texture_position;
layout(location = 2) flat out uint material;

void main() {
    Vertex vertex = draw.mesh.vertices[gl_VertexIndex];
    Instance instance = instances[gl_InstanceIndex];
    float height = 0.8 + 0.2 * vertex.position.y;
    light = height * (0.45 + 0.55 * max(dot(mat3(instance.model) * vertex.normal, frame.sun), 0.0));
    texture_position = vertex.uv;
    material = instance.material;
    gl_Position = frame.view_projection * instance.model * vec4(vertex.position, 1);
}
