// `main` needs `opaque` first, and a later workaround adds it to `pick`, which is declared earlier.
// @targets hlsl50
// @input 0.0 i32 1 0 0 0
#version 450
layout(binding = 0) uniform Given { ivec4 indices; mat3 rows; };
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;

float pick(int index) { return rows[clamp(index, 0, 2)][1]; }

void main() {
    o = vec4(0.0);
    int trip = 0;
    while (indices.x > 0) {
        if (++trip > 3) break;
        int step = 0;
        do {
            float picked = pick(indices[trip]);
            if (mod(picked, 4.0) <= 1.0) o.y += float(v.x > v.x);
            o.x = picked;
        } while (++step < 1 && indices.z > indices.x);
    }
}
