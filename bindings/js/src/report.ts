/** Types for the command's JSON. `docs/command.md` describes its keys. */

/** All that spvet says of one module. `JSON.stringify` gives the command's JSON. */
export interface Report {
  path: string;
  /** The name of its array, if its file holds several modules. */
  name?: string;
  valid: boolean;
  diagnostics: Diagnostic[];
  omitted_errors: number;
  omitted_warnings: number;
  /** Present if they were asked for and the input held a module. */
  requirements?: Requirements;
  /** The command's text, which is empty for a clean module. */
  toString(): string;
}

/** A place in a module. The line of an instruction of a binary is its number, counted from 1. */
export interface Place {
  instruction: number | null;
  offset: number | null;
  operand_word: number | null;
  line?: number;
  column?: number;
  text?: string;
  /** The place in the shader's source, as the module's debug information gives it. */
  source?: { file: string; line: number; column: number; text: string };
}

/** One finding. */
export interface Diagnostic extends Place {
  severity: "error" | "warning";
  rule: string;
  message: string;
  found: string | null;
  related: number[];
  labels: Label[];
  notes: string[];
  help: string | null;
  specification: string;
  vuids: string[];
}

/** A further place that explains a diagnostic. */
export interface Label extends Place {
  message: string;
  /** In a pipeline, these say which module holds it. */
  path?: string;
  name?: string;
}

/** What a module needs from a Vulkan device. `docs/devices.md` describes the keys. */
export interface Requirements extends Usage {
  lowest_version: string;
  needs: Need[];
  /** What each needs besides. */
  entry_points: (Usage & { name: string; model: string })[];
}

/** What the instructions and variables of an entry point, or of a whole module, need. */
export interface Usage {
  features: { reason: string; any_of: string[][]; depends_on_pipeline: boolean; only_with?: string }[];
  limits: { name: string; value: number; or_less: boolean }[];
}

/** One thing that a module declares. Any one of the alternatives will do. */
export interface Need {
  kind: string;
  name: string;
  alternatives: Alternative[];
}

/** One way to meet a need. A device must have all of its parts. */
export interface Alternative {
  version: string;
  extension: string | null;
  /** A feature that must be enabled, or a property that must have a value. */
  member: { structure: string; name: string; value: string | null } | null;
}
