#version 450
#extension GL_NV_conservative_raster_underestimation : require
// Whether conservative rasterisation found the pixel covered.
// @targets vulkan glsl450 hlsl60
// @skip all: Mesa's software drivers have no conservative rasterisation
layout(location = 0) out vec4 color;

void main() {
    color = vec4(gl_FragFullyCoveredNV);
}
