/** Tests of the packed archive. `bindings/check` runs them in an empty project, beside `cases/` and `shaders/`. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { disassemble, explain, inspect, type Options, profiles, validate, validateAll, validatePipeline } from "spvet";

const VALID = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n";
const DOUBLE = `${VALID}%double = OpTypeFloat 64\n`;
const WORDS = Uint32Array.of(0x07230203, 0x10000, 0, 1, 0, 0x20011, 1, 0x20011, 5, 0x3000e, 0, 1);

function profileFile(name: string, parents: string[]): string {
  const profile = { "api-version": "1.1.0", capabilities: [], profiles: parents };
  return JSON.stringify({ capabilities: {}, profiles: { [name]: profile } });
}

test("reports are those of the command", () => {
  const cases = JSON.parse(readFileSync("cases/recorded.json", "utf8"));
  assert(cases.length > 0);
  for (const { path, pipeline, options, device, profile, json, text } of cases) {
    const withDevice = device && { device: readFileSync(device), profile, requirements: true };
    const [data, all] = [readFileSync(path), { ...options, ...withDevice }];
    const report = pipeline ? validatePipeline([{ path, data }], all)[0] : validate(data, { path, ...all });
    assert.deepEqual(report, json);
    assert.equal(`${report}`, text);
  }
});

test("a module may be text, a buffer or any view of one", () => {
  const shifted = Uint8Array.of(0, ...new Uint8Array(WORDS.buffer)).subarray(1);
  for (const data of [VALID, WORDS, WORDS.buffer, shifted, new DataView(WORDS.buffer), Buffer.from(VALID)]) {
    assert(validate(data).valid);
  }
  // @ts-expect-error: a list of numbers may be bytes or words.
  assert.throws(() => validate([...WORDS]), TypeError);
});

test("an invalid module throws nothing", () => {
  for (const data of ["", "Op\ud800", new Uint8Array(3), WORDS.subarray(0, -1)]) assert(!validate(data).valid);
});

test("a wrong option throws, and the next call works", () => {
  const refuses = (options: Options, message: RegExp) =>
    assert.throws(() => validate(VALID, options), { name: "RangeError", message });
  refuses({ targetEnv: "vulkan1.33" }, /did you mean `vulkan1.3`/);
  // @ts-expect-error: the types know the options too.
  refuses({ scalarLayout: true }, /did you mean `scalar-block-layout`/);
  refuses({ errorLimit: -1 }, /expected a number/);
  refuses({ device: "{}" }, /not a Vulkan Profiles file/);
  refuses({ profile: "phone" }, /needs a `device`/);
  assert(validate(VALID).valid);
});

test("options take native values", () => {
  const rule = validate(DOUBLE).diagnostics[0]?.rule ?? "";
  const options = { warn: [rule], strict: false, allowVulkan32BitBitwise: true, errorLimit: undefined };
  assert.equal(validate(DOUBLE, options).diagnostics[0]?.severity, "warning");
  const sized = `${VALID}OpDecorate %length SpecId 0
    %int = OpTypeInt 32 1
    %length = OpSpecConstant %int 1
    %array = OpTypeArray %int %length`;
  assert(validate(sized, { specConst: { 0: 4 } }).valid);
  assert(!validate(sized, { specConst: { 0: 0 } }).valid);
});

test("a header gives a report for each array", () => {
  const header = ["vert", "frag"].map((name) => `uint32_t ${name}[] = {${WORDS.join(", ")}};`).join("\n");
  assert.deepEqual(
    validateAll(header).map((report) => report.valid && report.name),
    ["vert", "frag"],
  );
});

test("a device finds its parents in the files after it", () => {
  const [heir, parent] = [profileFile("laptop", ["desktop"]), profileFile("desktop", [])];
  assert.deepEqual(profiles(heir), ["laptop"]);
  assert.match(`${validate(VALID, { device: [heir, parent] })}`, /laptop/);
  assert.throws(() => validate(VALID, { device: heir }), /includes desktop/);
});

test("stages are checked together", () => {
  const [vertex, fragment] = [readFileSync("shaders/fog.vert.spvasm"), readFileSync("shaders/fog.frag.spvasm")];
  const [first, second] = validatePipeline([{ path: "v", data: vertex }, fragment], { targetEnv: "vulkan1.3" });
  assert.deepEqual([first?.valid, second?.valid, second?.path], [true, false, "<input 2>"]);
  assert(second?.diagnostics[0]?.labels.some((label) => label.path === "v"));
  assert.throws(() => validatePipeline([vertex, vertex], { targetEnv: "vulkan1.3" }), RangeError);
});

test("a viewer gets listings and explanations", () => {
  assert.equal(inspect([{ path: "a.spv", data: WORDS }])[0]?.listing, VALID);
  assert(disassemble(WORDS).endsWith(VALID));
  assert.match(explain("dominance"), /dominat/);
  assert.throws(() => explain("no-such-rule"), RangeError);
});

test("the WebAssembly is under 700 KB gzipped", (context) => {
  const { length } = gzipSync(readFileSync(new URL("spvet.wasm", import.meta.resolve("spvet"))));
  context.diagnostic(`${length} bytes`);
  assert(length < 700_000);
});
