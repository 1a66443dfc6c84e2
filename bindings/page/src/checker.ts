import { wrap } from "comlink";
import type { Checker } from "./check.worker.js";

/** spvet, in its worker. */
export const checker = wrap<Checker>(new Worker(new URL("./check.worker.ts", import.meta.url), { type: "module" }));
