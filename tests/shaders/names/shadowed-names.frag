#version 450
// Equal names in nested scopes, in overloads and in the members of two blocks stay distinct, also from the names
// that a translator would give its own variables.
// @also glsl120 glsl330 essl100 essl300
// @skip essl100: Mesa has no GL_EXT_shader_texture_lod
layout(binding = 0) uniform First { vec4 value; } first;
layout(binding = 1) uniform Second { vec4 value; vec4 first_value; } second;
layout(binding = 2) uniform sampler2D Texture2D;
layout(location = 0) in vec4 stage_input;
layout(location = 1) in vec4 register;
layout(location = 0) out vec4 stage_output;

float value = 1.0;
float frag_main(float value) { return value * 2.0; }
float frag_main(vec2 value) { return value.y * 3.0; }

void main() {
    vec4 _1 = first.value + second.value * 2.0 + second.first_value * 4.0;
    float Texture2D_sampler = value;
    for (int k = 0; k < 2; k++) {
        float outer = value;
        for (int k = 0; k < 3; k++) {
            float value = outer + float(k);
            _1.x += frag_main(value);
        }
        value += frag_main(register.xy) + float(k);
    }
    stage_output = _1 + stage_input * value + textureLod(Texture2D, register.zw, 0.0) * Texture2D_sampler;
}
