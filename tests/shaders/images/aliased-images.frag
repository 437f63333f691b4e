// Two images of different types share a descriptor.
// @targets vulkan hlsl66
// @skip all: the harness binds one type of image to a descriptor
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(set=0,binding=0) uniform texture2D flat2d[];
layout(set=0,binding=0) uniform textureCube cubes[];
layout(set=0,binding=1) uniform sampler smp;
layout(location=0) in vec3 uv; layout(location=1) flat in uint id; layout(location=0) out vec4 o;
void main(){
  o = vec4(1);
  o *= texture(samplerCube(cubes[nonuniformEXT(id)], smp), uv);
  o *= texture(sampler2D(flat2d[nonuniformEXT(id)], smp), uv.xy);
}
