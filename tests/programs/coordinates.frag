#version 450

layout(location = 0) in vec2 surface;

layout(location = 0) out vec4 color;

void main() {
    float slope = dFdy(gl_FragCoord.y) * 0.2 + 0.1 * sign(dFdy(surface.y + 1e-3 * gl_FragCoord.y));
    color = vec4(gl_FragCoord.y / 200.0, 0.4 + slope, gl_FragCoord.z, gl_FrontFacing ? 1.0 : 0.5);
}
