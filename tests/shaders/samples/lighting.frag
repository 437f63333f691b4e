#version 450
// A physically based surface lit by a sun with a shadow map and by a few point lights.
// @tolerance 1e-3
// @show-all
struct Light {
    vec3 position;
    float radius;
    vec3 color;
};

layout(binding = 0) uniform Scene {
    mat4 sunMatrix;
    vec3 sunDirection;
    vec3 eye;
    uint lightCount;
    Light lights[4];
} scene;
layout(push_constant) uniform Material {
    vec4 baseColor;
    float roughness;
    float metallic;
} material;
layout(binding = 1) uniform sampler2D albedoMap;
layout(binding = 2) uniform sampler2DShadow shadowMap;

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

const float PI = 3.14159265;

vec3 reflectance(vec3 normal, vec3 view, vec3 light, vec3 albedo) {
    vec3 halfway = normalize(view + light);
    float alpha = material.roughness * material.roughness;
    float cosine = max(dot(normal, halfway), 0.0);
    float spread = cosine * cosine * (alpha * alpha - 1.0) + 1.0;
    float distribution = alpha * alpha / (PI * spread * spread);
    vec3 base = mix(vec3(0.04), albedo, material.metallic);
    vec3 fresnel = base + (1.0 - base) * pow(1.0 - clamp(dot(halfway, view), 0.0, 0.999), 5.0);
    return ((1.0 - fresnel) * albedo / PI + 0.25 * distribution * fresnel) * max(dot(normal, light), 0.0);
}

void main() {
    vec4 albedo = texture(albedoMap, uv) * material.baseColor;
    vec3 normal = normalize(worldNormal);
    vec3 view = normalize(scene.eye - worldPosition);
    float sunlight = texture(shadowMap, (scene.sunMatrix * vec4(worldPosition, 1.0)).xyz);
    vec3 radiance = sunlight * reflectance(normal, view, normalize(scene.sunDirection), albedo.rgb);
    for (uint i = 0u; i < min(scene.lightCount, 4u); i++) {
        vec3 toLight = scene.lights[i].position - worldPosition;
        float range = length(toLight);
        if (range > scene.lights[i].radius)
            continue;
        radiance += scene.lights[i].color / (1.0 + range * range) * reflectance(normal, view, toLight / range,
            albedo.rgb);
    }
    color = vec4(radiance, albedo.a);
}
