// Shader model 3 nests four loops of 255 trips. Bounds are found through variables, `min` and `clamp`, and the inner loop
// takes three levels. Two such loops would not fit.
// @targets essl100 hlsl30
// @integers 0 9
#version 450
layout(binding = 0) uniform Given { int rows; int columns; };
layout(location = 0) out vec4 colour;

void main() {
    int most = 8;
    colour = vec4(0.0);
    for (int row = 0; row < min(rows, most); row++) {
        for (int column = 0; column < columns; column++) {
            colour += 1.0;
        }
    }
}
