// Lights a textured surface, and fades it into a haze that is thickest at the top of the picture.
#version 450

layout(set = 0, binding = 0) uniform Globals {
    mat4 camera;
    vec3 eye;
    vec3 to_sun;
} globals;

layout(set = 1, binding = 0) uniform Material {
    float ambient;
    float shininess;
} material;
layout(set = 1, binding = 1) uniform texture2D tiles;
layout(set = 1, binding = 2) uniform sampler nearest;

layout(push_constant) uniform Haze {
    layout(offset = 16) vec3 color;
    float rows;
} haze;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec3 tint;

layout(location = 0) out vec4 color;

void main() {
    vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
    vec3 halfway = normalize(normalize(globals.eye - position) + globals.to_sun);
    float diffuse = max(dot(facing, globals.to_sun), 0.0);
    float specular = pow(max(dot(facing, halfway), 0.0), material.shininess);

    vec3 lit = texture(sampler2D(tiles, nearest), uv).rgb * tint * (material.ambient + diffuse) + 0.3 * specular;
    color = vec4(mix(haze.color, lit, clamp(0.2 + gl_FragCoord.y / haze.rows, 0.0, 1.0)), 1);
}
