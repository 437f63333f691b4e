// @refuse hlsl50: point-size
// @with triangles hlsl50: --topology triangles
// @with allowed hlsl50: --allow point-size
#version 450
// Direct3D has no point size. That is refused, unless the pipeline draws no points or the approximation is allowed.
// @targets essl310 hlsl50
layout(location = 0) in vec4 position;

void main() {
    gl_Position = position;
    gl_PointSize = 4.0;
}
