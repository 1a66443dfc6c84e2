/** The built page in Chromium, which is `$CHROMIUM` or else found on the `PATH`. */

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { AxeBuilder } from "@axe-core/playwright";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { preview } from "vite";

const SHADERS = "../../examples/shaders";
const VALID = readFileSync(`${SHADERS}/valid.spvasm`, "utf8");
const MARKUP = "<img src=x onerror=alert(1)>";

const server = await preview({ preview: { host: "127.0.0.1", port: 0 }, logLevel: "silent" });
const address = server.resolvedUrls?.local[0] ?? "";
const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
after(() => Promise.all([browser.close(), server.close()]));

/** Runs a job on a fresh page, which may raise no error and ask for nothing but its own files. */
function job(name: string, run: (page: Page) => Promise<void>, options: BrowserContextOptions = {}): void {
  test(name, async () => {
    const context = await browser.newContext(options);
    context.setDefaultTimeout(120_000);
    const page = await context.newPage();
    const trouble: string[] = [];
    page.on("pageerror", (error) => trouble.push(error.message));
    context.on("request", (request) => {
      const isOwn = request.method() === "GET" && request.url().replace("blob:", "").startsWith(address);
      if (!isOwn) trouble.push(request.url());
    });
    // The page's own thread then cannot do the workers' part.
    await page.addInitScript("delete window.WebAssembly");
    await page.goto(address);
    await verdict(page, "2 errors");
    await run(page);
    assert.deepEqual(trouble, []);
    await context.close();
  });
}

const verdict = (page: Page, text: string) => page.locator("#verdict", { hasText: new RegExp(`^${text}`) }).waitFor();
const file = (name: string, content: string | Buffer) => ({ name, mimeType: "", buffer: Buffer.from(content) });
const choose = (page: Page, ...files: ReturnType<typeof file>[]) => page.setInputFiles("#files", files);
const marked = (page: Page) => page.locator(".cm-lintRange-error").allTextContents();

/** A binary with so many constants, and after them `%last = OpUndef` of the first, which is no type. */
function binary(constants: number): Buffer {
  const last = constants + 2;
  const words = [0x07230203, 0x10000, 0, last + 1, 0, 0x20011, 1, 0x20011, 5, 0x3000e, 0, 1];
  words.push(0x40005, last, Buffer.from("last").readUInt32LE(), 0, 0x40015, 1, 32, 0);
  for (let id = 2; id < last; id++) words.push(0x4002b, 1, id, id);
  words.push(0x30001, 2, last);
  return Buffer.from(Uint32Array.from(words).buffer);
}

job("it opens with an example whose errors are marked and explained", async (page) => {
  assert.match(await page.locator("header").innerText(), /Nothing leaves your browser/);
  assert((await marked(page)).includes("%half"));
  await page.getByText("error[operand-type]").click();
  assert.match(await page.locator(".cm-activeLine").innerText(), /OpFMul/);
  assert.match(await page.locator("details[open]").innerText(), /is defined here.*The rule: \w/s);
  assert.match(await page.locator("#needs").innerText(), /Vulkan 1.0 or later/);
  await page.getByLabel("Target").selectOption("spv1.6");
  await verdict(page, "1 error");
});

job("the keyboard reaches a finding, jumps to it and mends it", async (page) => {
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  for (let tabs = 0; !(await page.locator("summary:focus", { hasText: "operand-type" }).count()); tabs++) {
    assert(tabs < 20);
    await press("Tab");
  }
  await press("Enter", "Tab", "Enter", "Shift+End");
  await page.keyboard.type("%albedo");
  await verdict(page, "1 error");
  await press("Control+z");
  await verdict(page, "[2-9] errors");
});

job("assembly can be pasted", async (page) => {
  await page.getByText("Paste assembly").click();
  await page.keyboard.insertText(`; 😀\n${VALID.replace("OpReturn", 'OpName %main "😀" OpRetrun')}`);
  await verdict(page, "1 error");
  assert.deepEqual(await marked(page), ["OpRetrun"]);
});

job("a dropped binary is disassembled, and can be edited", async (page) => {
  await page.getByLabel("Target").selectOption("spv1.6");
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], "broken.spv"));
      return transfer;
    },
    [...binary(1)],
  );
  await page.dispatchEvent(".cm-content", "drop", { dataTransfer });
  await page.getByText("%last = OpUndef %uint_2").waitFor();
  assert.deepEqual(await marked(page), ["%uint_2"]);
  await page.getByText("Edit as assembly").click();
  await page.getByText("%3 = OpUndef %2").click();
  await page.keyboard.press("End");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("1");
  await verdict(page, "valid");
});

job("a module of 10 MB is checked in the worker", async (page) => {
  await page.getByLabel("Target").selectOption("spv1.6");
  await choose(page, file("large.spv", binary(660_000)));
  await page.locator("summary", { hasText: "instruction 660006" }).click();
  await page.getByText("%last = OpUndef").waitFor();
});

job("a device file finds what the device lacks, and a wrong one says why", async (page) => {
  await choose(page, file("double.spvasm", VALID.replace("OpMemoryModel", "OpCapability Float64\nOpMemoryModel")));
  await verdict(page, "valid");
  assert.match(await page.locator("#needs").innerText(), /shaderFloat64/);
  await page.setInputFiles("#device-files", "../../tests/profiles.json");
  await verdict(page, "1 error");
  await page.locator("#profile").selectOption("low");
  await page.locator(".message", { hasText: /\blow\b/ }).waitFor();
  await page.getByText("Remove device").click();
  await verdict(page, "valid");
  await page.setInputFiles("#device-files", file("wrong.json", "[1]"));
  await page.getByRole("alert").getByText("not a Vulkan Profiles file").waitFor();
});

job("several stages are a pipeline, whose findings lead from one file to another", async (page) => {
  await page.setInputFiles("#files", [`${SHADERS}/fog.vert.spvasm`, `${SHADERS}/fog.frag.spvasm`]);
  await verdict(page, "1 error");
  await page.locator("#findings").getByRole("button", { name: "fog.vert.spvasm:13" }).click();
  assert.match(await page.locator("[aria-current=true]").innerText(), /^fog.vert/);
  assert.match(await page.locator(".cm-activeLine").innerText(), /OpVariable .* Output/);
  await page.getByLabel("One pipeline").uncheck();
  await verdict(page, "valid");
  await choose(page, file("a.spvasm", VALID), file("b.spvasm", VALID));
  await page.getByText("Checked one by one").waitFor();
});

job("a control-flow error is drawn, and a module's text stays text", async (page) => {
  const named = VALID.replace(/^\s*OpDecorate/m, `OpName %entry "${MARKUP}"\n$&`);
  await choose(
    page,
    file(`${MARKUP}.spvasm`, named.replace("OpReturn", "OpBranch %<b>\n%<b> = OpLabel\nOpBranch %<b>")),
  );
  const graph = page.locator("#graph img");
  await graph.evaluate((image: HTMLImageElement) => image.decode());
  assert.equal(await page.locator("img[src=x], summary .message b").count(), 0);
  assert((await page.locator("#modules").innerText()).includes(MARKUP));
  assert((await page.locator("#findings").innerText()).includes("%<b>"));
});

job("a file that is no module gets a finding", async (page) => {
  await choose(page, file("shader.glsl", "#version 450\nvoid main() {}"));
  await verdict(page, "1 error");
  assert.match(await page.locator("summary").innerText(), /GLSL/);
});

for (const [colorScheme, width] of [["light", 1280] as const, ["dark", 360] as const]) {
  job(
    `it is accessible in ${colorScheme} at ${width} pixels`,
    async (page) => {
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      const { violations } = await new AxeBuilder({ page }).analyze();
      assert.deepEqual(violations, []);
    },
    { colorScheme, viewport: { width, height: 720 } },
  );
}
