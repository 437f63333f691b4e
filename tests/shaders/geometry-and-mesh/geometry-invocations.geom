#version 450
// Instanced geometry with adjacency, primitive IDs both ways, blocks, and vertices emitted in a callee.
// @targets vulkan glsl330 glsl400 glsl450 essl320 hlsl50 hlsl60
// @optimize
// @with blocks glsl450 essl320: --io-blocks
// @with separable glsl410: --separate-shader-objects
layout(triangles_adjacency, invocations = 2) in;
layout(triangle_strip, max_vertices = 6) out;
layout(location = 0) in Vertex { vec3 color; ivec2 cell; } vertices[];
layout(location = 0) out Fragment { vec3 color; flat ivec2 cell; } fragment;
layout(location = 2) noperspective out float fade;

void emit(int vertex, vec2 place) {
    fragment.color = vertices[vertex].color;
    fragment.cell = vertices[0].cell + gl_InvocationID;
    fade = gl_in[vertex].gl_Position.z;
    gl_PrimitiveID = gl_PrimitiveIDIn + 10 * gl_InvocationID + 3;
    gl_Position = vec4(place.x + float(gl_InvocationID) - 1.0, place.y, 0.5, 1.0) * gl_in[vertex].gl_Position.w;
    EmitVertex();
}

void main() {
    emit(0, vec2(0.0, -1.0));
    emit(1, vec2(0.95, -1.0));
    emit(2, vec2(0.0, 0.1));
    EndPrimitive();
    emit(5, vec2(0.0, 1.0));
    emit(4, vec2(0.95, 1.0));
    emit(3, vec2(0.95, -0.3));
}
