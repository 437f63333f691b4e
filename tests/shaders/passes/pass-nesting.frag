// A long chain of `else if` is flattened, since FXC counts each as a level.
// @targets hlsl50
// @input 0.0 i32 61
#version 450
layout(binding = 0) uniform Data { int a; };
layout(location = 0) out int o;
#define TEST1(n) if (a == n) o = n + 1; else
#define TEST4(n) TEST1(n) TEST1(n + 1) TEST1(n + 2) TEST1(n + 3)
#define TEST16(n) TEST4(n) TEST4(n + 4) TEST4(n + 8) TEST4(n + 12)
void main() {
    TEST16(0) TEST16(16) TEST16(32) TEST16(48) o = -1;
}
