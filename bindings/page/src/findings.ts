/** The list of a module's findings, each with its rule's explanation. */

import type { Diagnostic, Inspection, Label, Place, Report } from "spvet";
import { count, element, prose } from "./dom.js";

export interface Navigation {
  /** Scrolls to a place. */
  reveal(place: Place): void;
  /** Also puts the keyboard there, in whichever module holds it. */
  enter(place: Label): void;
}

export function findingItems(
  { report, isText }: Inspection,
  explanations: Map<string, string>,
  navigation: Navigation,
): HTMLLIElement[] {
  const where = (place: Place) => (place.line === undefined ? "" : `${isText ? "line" : "instruction"} ${place.line}`);
  const related = (label: Label) => {
    const home = homeOf(label, report);
    const text = home === titleOf(report) ? where(label) : `${home}:${label.line}`;
    const link = element("button", { type: "button", className: "link", onclick: () => navigation.enter(label) }, text);
    return label.line !== undefined && element("p", {}, link, " ", ...prose(label.message));
  };

  const item = (found: Diagnostic, index: number) => {
    const summary = element(
      "summary",
      { onclick: () => found.line === undefined || navigation.reveal(found) },
      element("b", {}, `${found.severity}[${found.rule}]`),
      element("span", { className: "where" }, ` ${where(found)}`),
      element("span", { className: "message" }, ...prose(found.message)),
    );
    const details = element(
      "details",
      { name: "finding", open: index === 0 },
      summary,
      related({ ...found, message: found.found ?? "is at fault" }),
      ...found.labels.map(related),
      found.source && fact(`${found.source.file}:${found.source.line}`, element("code", {}, found.source.text.trim())),
      ...found.notes.map((note) => fact("Note", ...prose(note))),
      found.help && fact("Help", ...prose(found.help)),
      fact("The rule", ...prose(explanations.get(found.rule) ?? "")),
      fact("See", [...found.vuids, found.specification].join("; ")),
    );
    return element("li", { className: found.severity }, details);
  };

  const omitted = report.omitted_errors + report.omitted_warnings;
  const rest = omitted ? [element("li", {}, `and ${count(omitted, "further finding")}`)] : [];
  return [...report.diagnostics.map(item), ...rest];
}

function fact(title: string, ...content: (Node | string)[]): HTMLElement {
  return element("p", { className: "fact" }, element("b", {}, `${title}: `), ...content);
}

/** "2 errors, 1 warning", or "valid". */
export function tally(reports: Report[]): string {
  const total = (severity: Diagnostic["severity"]) =>
    reports
      .map(
        (report) => report.diagnostics.filter((it) => it.severity === severity).length + report[`omitted_${severity}s`],
      )
      .reduce((sum, each) => sum + each, 0);
  const [errors, warnings] = [total("error"), total("warning")];
  return (errors ? count(errors, "error") : "valid") + (warnings ? `, ${count(warnings, "warning")}` : "");
}

/** Tells the modules of a check apart. */
export function titleOf({ path, name }: Pick<Report, "path" | "name">): string {
  return name === undefined ? path : `${path}[${name}]`;
}

/** The title of the module that holds a label of a report. */
export function homeOf({ path, name }: Label, report: Report): string {
  return titleOf(path === undefined ? report : { path, name });
}
