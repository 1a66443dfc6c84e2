/** Runs spvet away from the page's thread. */

import { expose } from "comlink";
import type { Data, Inspection, NamedData, Options } from "spvet";

// A static import would wait for the WebAssembly, and messages that arrive meanwhile would be lost.
const loading = import("spvet");

export interface Outcome {
  modules: Inspection[];
  /** The explanation of each rule that was broken. */
  explanations: Map<string, string>;
  /** Why the modules were checked only one by one, although they were given as a pipeline. */
  whyApart?: string;
}

const checker = {
  async check(files: NamedData[], options: Options, pipeline: boolean): Promise<Outcome> {
    const spvet = await loading;
    let modules: Inspection[];
    try {
      modules = spvet.inspect(files, { ...options, pipeline });
    } catch (cause) {
      if (!pipeline) throw cause;
      return { ...(await checker.check(files, options, false)), whyApart: (cause as Error).message };
    }
    const rules = new Set(modules.flatMap(({ report }) => report.diagnostics.map((found) => found.rule)));
    return { modules, explanations: new Map([...rules].map((rule) => [rule, spvet.explain(rule)])) };
  },

  async targets(): Promise<string[]> {
    return (await loading).settings().find((setting) => setting.name === "target-env")?.choices ?? [];
  },

  profiles: async (device: Data) => (await loading).profiles(device),
  disassemble: async (module: Data) => (await loading).disassemble(module),
};

export type Checker = typeof checker;
expose(checker);
