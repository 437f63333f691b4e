// FXC also proves workgroup memory unwritten across calls, and where the size of the workgroup rules out the store.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint values[]; };
shared uint read_in_call[4], written_in_call[4], read_in_loop[4], never[4], in_time[4];

uint read(uint index) { return read_in_call[index]; }
void write(uint index) { written_in_call[index] = index; }
void prepare(uint index) { in_time[index] = index; }

void main() {
    uint own = gl_LocalInvocationIndex, sum = 0u;
    prepare(own);
    if (own > 4u) never[own & 3u] = own;
    barrier();
    if (values[own] * values[own] == 2u) {
        sum = read(own ^ 1u) + written_in_call[own ^ 1u] + never[own ^ 1u];
        for (uint i = 0u; i < values[own]; i++) sum += read_in_loop[i & 3u];
    }
    barrier();
    read_in_call[own] = read_in_loop[own] = own;
    write(own);
    barrier();
    values[own] = sum + read(3u - own) + written_in_call[3u - own] + read_in_loop[3u - own] + in_time[3u - own];
}
