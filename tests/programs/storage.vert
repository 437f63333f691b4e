// Both stages read a storage buffer, each through a view of its own.
// @links glsl450 essl320 hlsl50 hlsl60
#version 450

struct Particle {
    vec4 position;
    vec4 color;
};

layout(binding = 0) readonly buffer Particles {
    Particle particles[];
};

layout(location = 0) flat out int index;

void main() {
    index = gl_VertexIndex;
    gl_Position = particles[index].position;
}
