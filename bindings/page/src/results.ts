/** Shows what a check found: the verdict, a tab for each module, and the chosen module's text and findings. */

import type { Inspection, Label, Place } from "spvet";
import type { Outcome } from "./check.worker.js";
import { byId, element } from "./dom.js";
import type { Editor } from "./editor.js";
import { findingItems, homeOf, tally, titleOf } from "./findings.js";
import { showGraph } from "./graph.js";

const NOTHING: Outcome = { modules: [], explanations: new Map() };

export class Results {
  readonly #editor: Editor;
  #outcome = NOTHING;
  #chosen: string | undefined;

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  /** The module in view: the one that was chosen, or else the first that is invalid. */
  get current(): Inspection | undefined {
    const { modules } = this.#outcome;
    return this.#titled(this.#chosen) ?? modules.find(({ report }) => !report.valid) ?? modules[0];
  }

  show(outcome: Outcome): void {
    this.#outcome = outcome;
    const reports = outcome.modules.map(({ report }) => report);
    showVerdict(tally(reports), reports.every((report) => report.valid) ? "valid" : "error");
    byId("apart").textContent = outcome.whyApart ? `Checked one by one, not as a pipeline: ${outcome.whyApart}` : "";
    byId("modules").replaceChildren(...outcome.modules.map((module) => this.#tab(module)));
    this.#choose(this.current);
  }

  /** Shows a status in place of findings that no longer hold. */
  withhold(status: string): void {
    showVerdict(status, "");
    byId("apart").replaceChildren();
    byId("findings").replaceChildren();
    byId("requirements").hidden = true;
    this.#editor.mark([]);
    showGraph(null);
  }

  clear(): void {
    this.#outcome = NOTHING;
    this.#editor.clear();
    byId("modules").replaceChildren();
    byId("edit").hidden = true;
    this.withhold("checking…");
  }

  #titled(title: string | undefined): Inspection | undefined {
    return this.#outcome.modules.find(({ report }) => titleOf(report) === title);
  }

  #tab(module: Inspection): HTMLElement {
    const state = element("span", { className: module.report.valid ? "valid" : "error" }, tally([module.report]));
    return element(
      "button",
      { type: "button", onclick: () => this.#choose(module) },
      titleOf(module.report),
      " ",
      state,
    );
  }

  #choose(module: Inspection | undefined): void {
    if (!module) return;
    this.#chosen = titleOf(module.report);
    for (const [index, tab] of [...byId("modules").children].entries()) {
      tab.ariaCurrent = String(this.#outcome.modules[index] === module);
    }
    const { diagnostics, name } = module.report;
    byId("edit").hidden = module.isText || !module.listing || name !== undefined;

    const labels = this.#outcome.modules.flatMap(({ report }) =>
      report.diagnostics.flatMap((found) => found.labels).filter((label) => homeOf(label, report) === this.#chosen),
    );
    this.#editor.show(this.#chosen, module, diagnostics[0]);
    this.#editor.mark([...diagnostics, ...labels.map((label) => ({ ...label, severity: "info" as const }))]);

    const reveal = (place: Place) => this.#editor.jumpTo(place);
    const enter = (label: Label) => {
      const home = homeOf(label, module.report);
      if (home !== this.#chosen) this.#choose(this.#titled(home));
      reveal(label);
      this.#editor.focus();
    };
    byId("findings").replaceChildren(...findingItems(module, this.#outcome.explanations, { reveal, enter }));
    byId("requirements").hidden = module.needs === null;
    byId("needs").replaceChildren(...(module.needs ?? "").split("\n").map((line) => element("li", {}, line)));
    showGraph(module.graph);
  }
}

function showVerdict(text: string, className: string): void {
  Object.assign(byId("verdict"), { textContent: text, className });
}
