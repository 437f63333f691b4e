#version 450
// std430 is not tightly packed: vectors of three and structs have padding, which whole stores must leave alone.
// A runtime array's length counts from its own offset.
// @with bytecode hlsl50: --read-only-buffers uav
// @skip hlsl50+bytecode: vkd3d 1.2 cannot tell a buffer's size
layout(local_size_x = 4) in;

struct Particle { float mass; vec3 velocity; uvec2 cell; mat3 spin; int tags[3]; };

layout(binding = 0) buffer Particles { uint count; vec3 corners[4]; Particle particles[]; };
layout(binding = 1) buffer Words { layout(offset = 20) uint length; uint words[]; } tail;

void main() {
    uint i = gl_LocalInvocationIndex;
    Particle p = particles[particles.length() - 1 - int(i)];
    p.tags[i % 3u] = particles.length();
    particles[i] = p;
    corners[i] = p.velocity.zxy;
    particles[4u + i].velocity.zx = p.spin[1].xy;
    tail.words[i] = uint(tail.words.length());
}
