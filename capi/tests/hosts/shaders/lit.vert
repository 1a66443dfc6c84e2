#version 450
layout(location = 0) out vec2 direction;

void main() {
  direction = vec2(1.0);
  gl_Position = vec4(0.0);
}
