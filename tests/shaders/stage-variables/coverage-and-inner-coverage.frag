// `SV_Coverage` and `SV_InnerCoverage` exclude each other.
// @targets glsl450 hlsl50 hlsl60
// @refuse hlsl50 hlsl60: unsupported
// @skip all: Mesa has no test for full coverage
#version 450
#extension GL_NV_conservative_raster_underestimation : require
layout(location = 0) out uint colour;
void main() { colour = gl_FragFullyCoveredNV ? gl_SampleMaskIn[0] : 0; }
