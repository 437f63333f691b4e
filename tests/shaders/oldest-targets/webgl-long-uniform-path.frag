// WebGL 1 finds a uniform only by a path of at most 256 characters.
// @targets webgl1
#version 450
#define MATERIAL material_of_a_nested_generic_type_of_a_nested_generic_type_of_a_nested_generic_type_of_a_nested_generic_type_of_a_nested_generic_type_of_a_nested_generic_type_
#define TINT tint_of_a_nested_generic_type_of_a_nested_generic_type_of_a_nested_generic_type_of_a_nested_generic_type_of_a_nested_generic_type_of_a_nested_generic_type_
struct Material { vec4 TINT; };
layout(set = 0, binding = 0) uniform Scene { Material MATERIAL; };
layout(location = 0) out vec4 colour;

void main() {
    colour = MATERIAL.TINT;
}
