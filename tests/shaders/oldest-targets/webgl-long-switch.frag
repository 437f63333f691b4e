// A browser counts each `else if` as deeper nesting, and rejects a chain of 128.
// @targets webgl1
// @input 0.0 i32 101
#version 450
layout(set = 0, binding = 0) uniform Choice { int choice; };
layout(location = 0) out vec4 colour;

#define CASE1(n) case n: colour = vec4(float(n) / 128.0); break;
#define CASE4(n) CASE1(n) CASE1(n + 1) CASE1(n + 2) CASE1(n + 3)
#define CASE16(n) CASE4(n) CASE4(n + 4) CASE4(n + 8) CASE4(n + 12)
#define CASE64(n) CASE16(n) CASE16(n + 16) CASE16(n + 32) CASE16(n + 48)

void main() {
    colour = vec4(1.0);
    switch (choice) {
        CASE64(0)
        CASE64(64)
    }
}
