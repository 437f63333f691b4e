// A loop that nothing bounds takes all the levels of shader model 3, so one inside another is an approximation there.
// @targets essl100 hlsl30
// @refuse hlsl30: loop-bound
// @with allowed hlsl30: --allow loop-bound
#version 450
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(gl_FragCoord.xy, 0.0, 0.0);
    while (colour.x < 300.0) {
        do {
            colour.y += 1.0;
        } while (colour.y < colour.x);
        colour.x += 1.0;
    }
}
