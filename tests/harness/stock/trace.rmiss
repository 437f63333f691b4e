#version 460
#extension GL_EXT_ray_tracing : require
// Adds to the payload, so that what an any-hit shader left there stays.
layout(location = 0) rayPayloadInEXT vec4 payload;

void main() {
    payload += vec4(gl_WorldRayOriginEXT.xy, gl_RayTmaxEXT, -1);
}
