import { readFileSync } from "node:fs";
import { start } from "./engine.js";

export * from "./index.js";

start(new WebAssembly.Module(readFileSync(new URL("./spvet.wasm", import.meta.url))));
