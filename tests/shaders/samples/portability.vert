#version 450
// An invariant varying that is only copied needs no qualifier. Only a browser minds structs that nest five deep.
// @targets essl100
// @refuse webgl1: unsupported
struct A { vec4 place; };
struct B { A a; };
struct C { B b; };
struct D { C c; };
struct E { D d; };
layout(location = 0) in vec4 position;
layout(location = 0) invariant out float height;
E e;

void main() {
    e.d.c.b.a.place = position;
    gl_Position = e.d.c.b.a.place;
    height = position.y;
}
