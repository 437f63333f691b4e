#version 450
#extension GL_EXT_multiview : require
#extension GL_EXT_device_group : require
// The view and the device, both 0 in a plain draw.
// @targets vulkan hlsl61
layout(binding = 0) uniform Views { mat4 projections[2]; };
layout(location = 0) in vec4 position;

void main() {
    gl_Position = projections[gl_ViewIndex] * position + float(gl_DeviceIndex);
}
