// Without the qualifier, an invariant varying is computed precisely.
// @targets glsl450 glsl330 glsl120
// @refuse glsl120: invariant-dropped
// @show-all
#version 450
layout(location = 0) in vec4 position;
layout(location = 0) invariant out float depth;

void main() {
    gl_Position = position;
    depth = (position.z + position.w) - position.w;
}
