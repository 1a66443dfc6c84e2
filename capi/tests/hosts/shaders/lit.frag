#version 450
// lit.vert writes another type at this location.
layout(location = 0) flat in ivec4 normal;
layout(location = 0) out vec4 color;

void main() { color = vec4(normal); }
