// A load of the sample number gets a use, so that the shader still runs for each sample.
// @targets glsl450
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    int unused = gl_SampleID;
    o = v;
}
