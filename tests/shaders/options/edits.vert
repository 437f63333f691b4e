// The tests of edits and of options that have no effect start from this.
// @targets glsl450
#version 450
layout(location=0) in vec4 pos; layout(location=1) in mat2 m; layout(location=3) in vec2 uv;
layout(location=0) out vec2 o; layout(location=1) flat out int id;
layout(binding=0) uniform Scene { mat4 mvp; float k[3]; } scene;
layout(push_constant) uniform P { vec4 z; } p;
void main(){ o=m*uv*scene.k[1]; id=gl_InstanceIndex; gl_Position=scene.mvp*pos+p.z; }
