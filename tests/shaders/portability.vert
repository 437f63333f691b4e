#version 450
// What links or loads only with a warning: an invariant varying, and structs that nest five deep.
// @targets essl100
// @skip webgl1: WebGL allows four levels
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
