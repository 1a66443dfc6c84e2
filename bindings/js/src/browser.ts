import { start } from "./engine.js";

export * from "./index.js";

const response = await fetch(new URL("./spvet.wasm", import.meta.url));
if (!response.ok) throw new Error(`cannot load ${response.url}: status ${response.status}`);
// Streaming would fail on a server that does not know the file's media type.
start(await WebAssembly.compile(await response.arrayBuffer()));
