/** A SPIR-V validator that reports every error at once. */

import { bytesOf, type Data, flagsOf, type Options } from "./arguments.js";
import { ask } from "./engine.js";
import type { Report } from "./report.js";

export type * from "./report.js";
export type { Data, Options };

/** A file with its name in reports. */
export interface NamedData {
  path: string;
  data: Data;
}

export type PipelineOptions = Omit<Options, "path"> & {
  /** Picks by name among several entry points for a stage. */
  entry?: string | readonly string[] | undefined;
};

/** A report, and what it takes to show that in place. */
export interface Inspection {
  report: Report;
  /** The text that the report's lines count: the assembly itself, or a binary's instructions, one on each line. */
  listing: string;
  /** Whether the listing is the file's own text. */
  isText: boolean;
  /** The function with the first control-flow error, in the DOT language of Graphviz. */
  graph: string | null;
  /** The requirements as the command prints them, if they were asked for. */
  needs: string | null;
}

/** One of the command's flags. */
export interface Setting {
  name: string;
  help: string;
  kind: "switch" | "number" | "text" | "list";
  /** The values that it takes, if they are a fixed list. */
  choices: string[];
}

/**
 * Checks one module: a binary, assembly, hexadecimal text or a C header.
 *
 * @throws RangeError if an option or the device is wrong. An invalid module throws nothing.
 */
export function validate(data: Data, { path = "<input>", ...options }: Options = {}): Report {
  return check([{ path, data }], options, "one").map(reportOf)[0] as Report;
}

/** Like {@link validate}, for a file that may hold several modules, as a C header does. Gives a report for each. */
export function validateAll(data: Data, { path = "<input>", ...options }: Options = {}): Report[] {
  return check([{ path, data }], options, "all").map(reportOf);
}

/**
 * Checks modules by themselves and as the stages of one pipeline. Gives a report for each, in order.
 *
 * @throws RangeError also if the modules cannot form a pipeline.
 */
export function validatePipeline(stages: readonly (Data | NamedData)[], options: PipelineOptions = {}): Report[] {
  const named = (stage: Data | NamedData, index: number) =>
    typeof stage === "object" && "data" in stage ? stage : { path: `<input ${index + 1}>`, data: stage };
  return check(stages.map(named), options, "pipeline").map(reportOf);
}

/** Checks each module of some files for an editor or a viewer, and with `pipeline` also all of them together. */
export function inspect(
  files: readonly NamedData[],
  { pipeline = false, ...options }: PipelineOptions & { pipeline?: boolean } = {},
): Inspection[] {
  const printed = check(files, options, pipeline ? "pipeline" : "all", true);
  return printed.map(({ json, text, ...rest }) => ({ report: reportOf({ json, text }), ...rest }));
}

/** Writes a module as text that assembles to it again. Throws a `RangeError` if it does not fit the grammar. */
export function disassemble(data: Data): string {
  return ask("disassemble", [bytesOf(data)]);
}

/** Describes the rule with this id. */
export function explain(rule: string): string {
  return ask({ explain: rule });
}

/** The names of the profiles in a device file. */
export function profiles(device: Data): string[] {
  return ask("profiles", [bytesOf(device)]);
}

/** The flags that {@link Options} takes, for a program that offers them to its own users. */
export function settings(): Setting[] {
  return ask("settings");
}

type Mode = "one" | "all" | "pipeline";
type Printed = { json: string; text: string };
type Inspected = Printed & Omit<Inspection, "report">;

function check(files: readonly NamedData[], options: PipelineOptions, mode: Mode, inspects = false): Inspected[] {
  const { device, profile, entry = [], requirements = false, ...flags } = options;
  const paths = files.map((file) => file.path);
  const contents = [...files.map((file) => file.data), ...[device ?? []].flat()].map(bytesOf);
  const request = { paths, options: flagsOf(flags), profile, entries: [entry].flat(), requirements, mode, inspects };
  return ask({ check: request }, contents);
}

function reportOf({ json, text }: Printed): Report {
  return Object.defineProperty(JSON.parse(json), "toString", { value: () => text });
}
