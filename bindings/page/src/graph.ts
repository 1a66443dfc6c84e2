/** Shows the control-flow graph of an error. */

import { wrap } from "comlink";
import { byId, element } from "./dom.js";
import type { Draw } from "./graph.worker.js";

/** A line is a block or an edge. The time for a layout grows much faster than their number. */
const MOST_LINES = 1000;

let shown: string | null = null;
let worker: Worker | undefined;
const urls: string[] = [];

export async function showGraph(dot: string | null): Promise<void> {
  if (dot === shown) return;
  shown = dot;
  worker?.terminate();
  urls.splice(0).forEach(URL.revokeObjectURL);
  byId("flow").hidden = dot === null;
  if (dot === null) return;

  const save = element("a", { href: urlOf(dot, "text/plain"), download: "flow.dot" }, "Save the graph for Graphviz");
  const show = (content: Node | string) => byId("graph").replaceChildren(element("p", {}, content), save);
  if (dot.split("\n").length > MOST_LINES) return show("The function is too large to draw here.");
  show("Drawing…");
  worker = new Worker(new URL("./graph.worker.ts", import.meta.url), { type: "module" });
  try {
    // The list of findings has the graph's title already.
    const svg = await wrap<Draw>(worker)(dot.replace(/}\s*$/, 'label=""}'));
    // As an image, SVG runs no script and loads nothing.
    const alt = "The blocks of the function with the first control-flow error, which is drawn in red";
    show(element("img", { src: urlOf(svg, "image/svg+xml"), alt }));
  } catch (cause) {
    show(`The graph cannot be drawn: ${cause}`);
  }
}

function urlOf(content: string, type: string): string {
  const url = URL.createObjectURL(new Blob([content], { type }));
  urls.push(url);
  return url;
}
