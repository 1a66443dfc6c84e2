#version 450
// lit.vert writes another type at this location. The store needs fragmentStoresAndAtomics.
layout(location = 0) flat in ivec4 normal;
layout(location = 0) out vec4 color;
layout(binding = 0) buffer Picked { ivec4 picked; };

void main() {
  picked = normal;
  color = vec4(normal);
}
