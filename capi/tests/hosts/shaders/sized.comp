#version 450
// It needs shaderFloat64, and a size of 0 makes it invalid.
layout(constant_id = 7) const int size = 4;
layout(binding = 0) buffer Totals { double total; };
shared double partial[size];

void main() {
  partial[0] = total * 2.0;
  total = partial[0];
}
