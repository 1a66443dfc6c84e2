/** Calls the WebAssembly module. `../wasm/src/lib.rs` is the other side. */

interface Exports {
  memory: WebAssembly.Memory;
  argument(length: number): number;
  respond(): number;
}

let compiled: WebAssembly.Module;
let instance: Exports | undefined;

/** Each entry point of the package calls this once, with the module as its platform loads it. */
export function start(module: WebAssembly.Module): void {
  compiled = module;
}

/** Throws a `RangeError` if the module refuses the request. */
export function ask<Answer>(request: unknown, files: readonly Uint8Array[] = []): Answer {
  const exports = instance ?? (new WebAssembly.Instance(compiled).exports as unknown as Exports);
  // An instance that stops halfway, as when memory runs out, is not used again.
  instance = undefined;
  for (const bytes of [new TextEncoder().encode(JSON.stringify(request)), ...files]) {
    const address = unsigned(exports.argument(bytes.length));
    new Uint8Array(exports.memory.buffer).set(bytes, address);
  }
  const address = unsigned(exports.respond());
  const length = new DataView(exports.memory.buffer).getUint32(address, true);
  const text = new TextDecoder().decode(new Uint8Array(exports.memory.buffer, address + 4, length));
  instance = exports;

  const response: { Ok: Answer } | { Err: string } = JSON.parse(text);
  if ("Err" in response) throw new RangeError(response.Err);
  return response.Ok;
}

/** An address of 2 GiB or more arrives as a negative number. */
function unsigned(address: number): number {
  return address >>> 0;
}
