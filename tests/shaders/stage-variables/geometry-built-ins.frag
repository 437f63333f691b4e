#version 450
// The primitive, the layer and the viewport as inputs. Mesa leaves the last arbitrary where no stage writes it, so
// no value of it changes the result.
// @targets vulkan glsl430 hlsl50
// @with listed glsl330 essl320: --extensions GL_ARB_fragment_layer_viewport,GL_OES_viewport_array
// @uncompiled glsl330+listed essl320+listed: glslang lacks these extensions
layout(location = 0) out ivec3 ids;

void main() {
    ids = ivec3(gl_PrimitiveID, gl_Layer, min(gl_ViewportIndex, 0) > 0);
}
