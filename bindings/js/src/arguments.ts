/** Turns JavaScript's values into the files and options that the validator takes. */

import type { Flags } from "./flags.js";

/** The content of a file: text, or bytes in any buffer or typed array. */
export type Data = string | ArrayBufferLike | ArrayBufferView;

/** The command's flags in camel case, and what a program gives in place of its files. */
export type Options = Flags & {
  /** The module's name in the report. */
  path?: string | undefined;
  /** The content of a Vulkan Profiles file. In a list, the files after the first are searched for its parents. */
  device?: Data | readonly Data[] | undefined;
  /** Chooses one profile of a device file that has several. */
  profile?: string | undefined;
  /** Also list what the module needs from a Vulkan device. */
  requirements?: boolean | undefined;
};

export function bytesOf(data: Data): Uint8Array {
  if (typeof data === "string") return new TextEncoder().encode(data);
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (typeof data?.byteLength === "number") return new Uint8Array(data);
  throw new TypeError("expected a string, a buffer or a typed array");
}

/** Each flag with a value, once for each time that the command would be given it. */
export function flagsOf(flags: object): [string, string][] {
  return Object.entries(flags).flatMap(([key, value]) =>
    textsOf(value).map((text): [string, string] => [flagName(key), text]),
  );
}

/** `targetEnv`, `target_env` and `target-env` are one option. */
function flagName(key: string): string {
  return key.replace(/_|(?<=[a-z0-9])(?=[A-Z])|(?<=[a-z])(?=[0-9])/g, "-").toLowerCase();
}

function textsOf(value: unknown): string[] {
  if (value === undefined || value === null) return [];
  if (typeof value !== "object") return [String(value)];
  if (Array.isArray(value) || value instanceof Set) return Array.from(value, String);
  return (value instanceof Map ? [...value] : Object.entries(value)).map(([key, item]) => `${key}=${item}`);
}
