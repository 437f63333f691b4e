// A browser rejects structs that nest more than four deep.
// @targets webgl2 essl310
// @refuse webgl2: unsupported
#version 450
layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 colour;

struct A { vec4 value; };
struct B { A a; };
struct C { B b; };
struct D { C c; };
struct E { D d; };

E e;

void main() {
    e.d.c.b.a.value = shade;
    colour = e.d.c.b.a.value;
}
