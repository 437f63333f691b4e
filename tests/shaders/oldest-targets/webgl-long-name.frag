// Each name is short enough for WebGL 1, but the uniform that joins them is not.
// @targets webgl1
#version 450
#define MATERIAL material_of_a_nested_generic_type_of_a_nested_generic_type_of_a_nested_generic_type_of_a_nested_generic_type_of_a_nested_generic_type_of_a_nested_generic_type_
#define TINT tint_of_a_nested_generic_type_of_a_nested_generic_type_of_a_nested_generic_type_of_a_nested_generic_type_of_a_nested_generic_type_of_a_nested_generic_type_
layout(set = 0, binding = 0) uniform Scene { vec4 TINT; } MATERIAL;
layout(location = 0) out vec4 colour;

void main() {
    colour = MATERIAL.TINT;
}
