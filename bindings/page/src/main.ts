/** Keeps the open files, and checks them whenever they or the controls change. */

import type { Data } from "spvet";
import example from "../../../examples/shaders/invalid.spvasm?raw";
import { checker } from "./checker.js";
import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { chosenOptions, offerTargets, setDevices } from "./environment.js";
import { Results } from "./results.js";

const MOST_FINDINGS = 200;
const PASTED = "pasted.spvasm";

/** The content of each open file, by its name. */
let files = new Map<string, Data>();
let isChecking = false;
let hasChanged = false;

const pipeline = byId<HTMLInputElement>("pipeline");
const editor = new Editor(byId("editor"), (text) => {
  files.set(results.current?.report.path ?? PASTED, text.toString());
  check();
});
const results = new Results(editor);

/** Only one check runs at a time, and its outcome is dropped if something has changed meanwhile. */
async function check(): Promise<void> {
  hasChanged = true;
  if (isChecking) return;
  isChecking = true;
  while (hasChanged) {
    hasChanged = false;
    await checkOnce();
  }
  isChecking = false;
}

async function checkOnce(): Promise<void> {
  const named = [...files].map(([path, data]) => ({ path, data }));
  if (named.length === 1 && named[0]?.data === "") return results.withhold("waiting for assembly");
  try {
    const options = { ...chosenOptions(), requirements: true, errorLimit: MOST_FINDINGS };
    const outcome = await checker.check(named, options, pipeline.checked);
    if (!hasChanged) results.show(outcome);
  } catch (cause) {
    results.withhold(`not checked: ${(cause as Error).message}`);
  }
}

function open(opened: Map<string, Data>): void {
  files = opened;
  pipeline.checked = files.size > 1;
  results.clear();
}

function openText(text: string): void {
  open(new Map([[PASTED, text]]));
  editor.show(PASTED, { listing: text, isText: true });
  editor.focus();
}

/** Files of JSON are devices, and all others are modules. */
async function openFiles(chosen: File[]): Promise<void> {
  const devices = chosen.filter((file) => /\.json$/i.test(file.name));
  const modules = new Map<string, Data>();
  for (const file of chosen.filter((file) => !devices.includes(file))) {
    const name = modules.has(file.name) ? `${file.name} (${modules.size + 1})` : file.name;
    modules.set(name, await file.arrayBuffer());
  }
  if (devices.length) await setDevices(devices);
  if (modules.size) open(modules);
}

async function editAsAssembly(): Promise<void> {
  const path = results.current?.report.path ?? "";
  files.set(path, await checker.disassemble(files.get(path) ?? ""));
  results.clear();
}

/** Does something for the user and checks again, or says why it cannot be done. */
async function act(action?: () => unknown): Promise<void> {
  byId("notice").textContent = "";
  try {
    await action?.();
    check();
  } catch (cause) {
    byId("notice").textContent = (cause as Error).message;
  }
}

function offerFiles(button: string, input: HTMLInputElement, take: (chosen: File[]) => Promise<void>): void {
  byId(button).onclick = () => input.click();
  input.onchange = () => {
    const chosen = [...(input.files ?? [])];
    // Otherwise the same file, compiled anew, could not be chosen again.
    input.value = "";
    if (chosen.length) act(() => take(chosen));
  };
}

function takeDrop(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  // The editor would insert a file as text.
  event.stopPropagation();
  const dropped = [...event.dataTransfer.files];
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") act(() => openFiles(dropped));
}

offerFiles("open", byId("files"), openFiles);
offerFiles("open-device", byId("device-files"), setDevices);
for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, takeDrop, { capture: true });
byId("paste").onclick = () => act(() => openText(""));
byId("edit").onclick = () => act(editAsAssembly);
byId("target").onchange = byId("profile").onchange = pipeline.onchange = () => act();
byId("remove-device").onclick = () => {
  byId("open-device").focus();
  act(() => setDevices([]));
};
addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text");
  if (text && !byId("editor").contains(document.activeElement)) act(() => openText(text));
});

open(new Map([["example.spvasm", example]]));
act(offerTargets);
