#version 450
// Parameters are `in`, `out` or `inout` by what the function does with them, and structs are values.
// @targets glsl450 hlsl50
struct Ray { vec3 origin; vec3 direction; };

layout(location = 0) in vec3 direction;
layout(location = 0) out vec4 color;

bool hitsFloor(Ray ray, out vec3 point, inout float travelled) {
    float range = -ray.origin.y / ray.direction.y;
    point = ray.origin + range * ray.direction;
    travelled += range;
    return range < 2.0;
}

void main() {
    vec3 point;
    float travelled = 1.0;
    if (!hitsFloor(Ray(vec3(0.0, -1.0, 0.0), direction), point, travelled))
        discard;
    color = vec4(point, travelled);
}
