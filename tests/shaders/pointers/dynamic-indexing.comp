#version 450
// Stores at a run-time index into a vector, a matrix and an array inside a struct, all of which FXC refuses as written.
// @optimize
// @with bytecode hlsl50: --read-only-buffers uav
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Inputs { uvec4 v[16]; } src;
layout(binding = 1) buffer Outputs { vec4 r[16][3]; } dst;

struct Bag { float items[3]; mat3 matrix; };
Bag global;

void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 v = src.v[i];
    uvec4 at = v % 3u;
    vec4 vector = vec4(1.0, 2.0, 3.0, 4.0);
    Bag bag = Bag(float[](5.0, 6.0, 7.0), mat3(8.0));
    for (uint k = 0u; k < at.w + 1u; k++) {
        vector[(at.x + k) & 3u] += 10.0;
        bag.items[(at.y + k) % 3u] *= 2.0;
    }
    bag.matrix[at.x] = vector.wzy;
    global = bag;
    global.matrix[at.y][at.z] = -1.0;
    dst.r[i][0] = vector;
    dst.r[i][1] = vec4(bag.items[0], bag.items[1], global.items[at.z], vector[at.w]);
    dst.r[i][2] = vec4(global.matrix * vec3(1.0, 16.0, 256.0), global == bag);
}
