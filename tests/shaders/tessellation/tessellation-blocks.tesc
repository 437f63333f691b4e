#version 450
// Blocks, arrays and matrices for each vertex and each patch, the built-in inputs, and outputs written in a callee.
// @targets vulkan glsl410 glsl450 essl320
// @optimize
// @with blocks glsl450 essl320: --io-blocks
// @with separable glsl410: --separate-shader-objects
// @with quads hlsl50 hlsl60: --tessellation quads,equal,ccw --patch-size 3
layout(vertices = 4) out;
layout(location = 0) in Vertex { vec2 uv; ivec2 cell; } inputs[];
layout(location = 2) in mat2 frame[];
layout(location = 0) out Corner { vec3 place; flat int id; } corners[];
layout(location = 2) out mat2 corner_frame[];
layout(location = 4) patch out Patch { vec2 centre; uint number; } whole;
layout(location = 6) patch out float edges[4];

void write_corner(int source) {
    corners[gl_InvocationID].place = vec3(inputs[source].uv, gl_PatchVerticesIn);
    corners[gl_InvocationID].id = inputs[source].cell.y + gl_InvocationID;
    corner_frame[gl_InvocationID] = frame[source] * 2.0;
}

void main() {
    int source = gl_InvocationID % 3;
    write_corner(source);
    gl_out[gl_InvocationID].gl_Position = gl_in[source].gl_Position.wzyx;
    barrier();
    edges[gl_InvocationID] = corners[(gl_InvocationID + 1) % 4].place.x;
    gl_TessLevelOuter[gl_InvocationID] = 1.0 + gl_out[3 - gl_InvocationID].gl_Position.x;
    if (gl_InvocationID < 2) gl_TessLevelInner[gl_InvocationID] = 2.5;
    if (gl_InvocationID == 3) {
        whole.centre = corners[0].place.xy + corners[2].place.xy;
        whole.number = uint(gl_PrimitiveID);
    }
}
