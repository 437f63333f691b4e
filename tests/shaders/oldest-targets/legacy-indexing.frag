#version 450
// Indices that are neither constant nor a loop's counter, in uniforms, tables, locals, varyings, vectors and matrices.
// @targets vulkan glsl110 glsl120 glsl130 glsl330 essl100 essl300 hlsl30
// @optimize
// @with flat glsl120 essl100 essl310: --uniform-blocks flat
struct Light { vec4 color; float falloff[2]; };
layout(binding = 0) uniform Scene { Light lights[3]; mat4 matrix; };
layout(location = 0) in vec2 coordinates[2];
layout(location = 0) out vec4 loaded;
layout(location = 1) out vec4 stored;
const float WEIGHTS[4] = float[](0.5, 0.25, 0.125, 4.0);

void main() {
    int column = int(gl_FragCoord.x) / 2, row = int(gl_FragCoord.y) / 3;
    loaded = lights[row].color + matrix[column] * WEIGHTS[column];
    loaded.x += lights[row].falloff[column / 2] + matrix[row][column] + coordinates[column / 2].y;
    float local[4];
    for (int index = 0; index < 4; index++) local[index] = WEIGHTS[3 - index];
    local[column] += 10.0;
    mat3 frame = mat3(1.0);
    frame[row][2 - row] = 7.0;
    stored = vec4(local[row], frame * vec3(1.0, 2.0, 3.0));
    stored[column] = -stored[row];
}
