#version 450
precision mediump float;
struct Camera { mat4 transform; };
layout(set = 0, binding = 0) uniform Frame { Camera camera; } frame;
layout(location = 0) in highp float shade;
layout(location = 0) out highp vec4 colour;

void main() {
    colour = vec4(shade, float(frame.camera.transform[0][0] != 0.0), 0, 1);
}
