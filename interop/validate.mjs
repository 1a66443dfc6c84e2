// Usage: node validate.mjs spvet_interop.wasm
import assert from "node:assert";
import { readFileSync } from "node:fs";

const { exports } = (await WebAssembly.instantiate(readFileSync(process.argv[2]))).instance;

function validate(words) {
  const input = exports.buffer(words.length * 4);
  new Uint8Array(exports.memory.buffer, input).set(new Uint8Array(Uint32Array.from(words).buffer));
  const length = exports.validate();
  const output = exports.buffer(length);
  return new TextDecoder().decode(new Uint8Array(exports.memory.buffer, output, length));
}

// The header, OpCapability Shader and Linkage, and OpMemoryModel Logical GLSL450.
const empty = [0x07230203, 0x00010300, 0, 2, 0, 0x00020011, 1, 0x00020011, 5, 0x0003000e, 0, 1];
const double = [0x00030016, 1, 64]; // %1 = OpTypeFloat 64
assert.equal(validate(empty), "the module is valid");
assert.match(validate([...empty, ...double]), /^error.*Float64/);
console.log("spvet validates under WebAssembly");
