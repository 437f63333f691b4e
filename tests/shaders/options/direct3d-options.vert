#version 450
// The options that choose how Direct3D sees buffers, images and attributes.
// @targets hlsl50
// @with views hlsl50: --read-only-buffers uav --read-only-images srv
// @with structured hlsl50 hlsl60: --structured-buffers
// @with semantics hlsl50: --vertex-semantic 0:POSITION --vertex-semantic 1:BLENDWEIGHT2 --packed-varyings
// @skip hlsl50+semantics: the harness feeds attributes by TEXCOORDn
struct Bone { vec4 offset; vec2 scale; };
layout(binding = 0) readonly buffer Bones { Bone bones[]; };
layout(binding = 1, rgba32f) readonly uniform image2D heights;
layout(location = 0) in vec3 position;
layout(location = 1) in mat2 weights;
layout(location = 1) out vec2 scale;

void main() {
    Bone bone = bones[gl_VertexIndex & 7];
    scale = weights * bone.scale;
    gl_Position = vec4(position, 1) + bone.offset + imageLoad(heights, ivec2(gl_VertexIndex & 7, 1));
}
