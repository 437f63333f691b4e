#version 450
// The primitive, the layer and the viewport as inputs.
// @targets vulkan glsl330 glsl430 essl320
layout(location = 0) out ivec3 ids;

void main() {
    ids = ivec3(gl_PrimitiveID, gl_Layer, gl_ViewportIndex);
}
