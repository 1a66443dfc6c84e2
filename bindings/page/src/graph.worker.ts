/** Lays a graph out away from the page's thread. */

import { instance } from "@viz-js/viz";
import { expose } from "comlink";

const draw = async (dot: string) => (await instance()).renderString(dot, { format: "svg" });

export type Draw = typeof draw;
expose(draw);
