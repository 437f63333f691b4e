// A loop makes more trips than shader model 3 counts to.
// @targets essl100 hlsl30
// @input 0.0 i32 700
// @tolerance 0
#version 450
layout(set = 0, binding = 0) uniform Range { int count; };
layout(location = 0) out vec4 colour;

void main() {
    float trips = 0.0;
    for (int i = 0; i < count; ++i) {
        trips += 1.0;
    }
    colour = vec4(trips, 0.0, 0.0, 1.0);
}
