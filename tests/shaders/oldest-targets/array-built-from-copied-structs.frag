// Mesa takes the structs that an array was built from out of their own array, although that has changed since.
// @targets glsl110 glsl120 essl100
// @input 0.0 i32 1 0
#version 450
layout(binding = 0) uniform Given { int index, mode; };
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
struct Frame { mat2 turn, scale; };

void main() {
    Frame first[2] = Frame[](Frame(mat2(v), mat2(2.0)), Frame(mat2(3.0), mat2(v.wzyx)));
    first[index].scale[0].x += 1.0;
    Frame second[2] = Frame[](first[1], first[0]);
    if (mode == 0) first = second;
    Frame third[2] = second;
    o = vec4(third[index].scale[0], third[mode].turn[1]) + first[index].turn[0].x;
}
