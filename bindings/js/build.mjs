/** Makes `dist/`: the WebAssembly module, the JavaScript and the types. */

import { execSync, spawnSync } from "node:child_process";
import { copyFileSync, rmSync, writeFileSync } from "node:fs";

/**
 * A command that fails has said why, so the build ends without a stack trace.
 * @param {string} command
 */
function run(command) {
  if (spawnSync(command, { shell: true, stdio: "inherit" }).status !== 0) process.exit(1);
}

rmSync("dist", { recursive: true, force: true });
run("tsc --project tsconfig.build.json");
// `.cargo/config.toml` says why.
process.env.RUSTC_BOOTSTRAP = "1";
run("cargo build --locked --package spvet-wasm --profile wasm --target wasm32-unknown-unknown");
const target = JSON.parse(execSync("cargo metadata --format-version 1 --no-deps").toString()).target_directory;
copyFileSync(`${target}/wasm32-unknown-unknown/wasm/spvet_wasm.wasm`, "dist/spvet.wasm");
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../${name}`, `dist/${name}`);
for (const data of ["khronos", "vulkan"])
  copyFileSync(`../../grammar/${data}/LICENSE`, `dist/LICENSE-${data.toUpperCase()}`);

const TYPES = {
  switch: "boolean",
  number: "number",
  text: "string",
  list: "string | readonly string[] | Readonly<Record<number, boolean | number | bigint | string>>",
};

/** @param {import("./src/index.js").Setting} setting */
function property({ name, help, kind, choices }) {
  const key = name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  // The choices are offered for completion, and any string is taken.
  const type = choices.length ? [...choices.map((choice) => `"${choice}"`), "(string & {})"].join(" | ") : TYPES[kind];
  return `  /** ${help}. */\n  ${key}?: ${type} | undefined;\n`;
}

/** @type {typeof import("./src/index.js")} */
const built = await import(new URL("dist/node.js", import.meta.url).href);
writeFileSync("dist/flags.d.ts", `export interface Flags {\n${built.settings().map(property).join("")}}\n`);
