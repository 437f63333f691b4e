// FXC rejects a read of workgroup memory that it can prove unwritten, even where no invocation gets there.
// @targets hlsl50
// @with bytecode hlsl50:
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint values[]; };
shared uint beyond[8], shifted[8], late, whole[4];
shared uvec2 pair;

void main() {
    uint own = gl_LocalInvocationIndex, value = values[own] & 7u, sum = 0u;
    if (values[own] * values[own] == 3u) sum = late;
    beyond[own] = value;
    shifted[gl_LocalInvocationID.x] = value;
    whole[own] = value;
    if (own == 0u) {
        late = 1u;
        pair.x = value;
    }
    barrier();
    if (values[own] * values[own] == 2u) {
        uvec2 both = pair;
        sum += beyond[7] + shifted[own + 4u] + both.x * both.y;
    }
    values[own] = sum + whole[3u - own] + late;
}
