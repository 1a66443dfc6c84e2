/** The controls that say what modules are checked against: a target, and perhaps a device. */

import type { Options } from "spvet";
import { checker } from "./checker.js";
import { byId } from "./dom.js";

const FIRST_TARGET = "vulkan1.3";

const target = byId<HTMLSelectElement>("target");
const profile = byId<HTMLSelectElement>("profile");
const targetOfDevice = new Option("the device's", "");

/** Each device file, with the names of its profiles. */
let devices: { data: ArrayBuffer; profiles: string[] }[] = [];

export async function offerTargets(): Promise<void> {
  const names = await checker.targets();
  target.append(...names.map((name) => new Option(name, name, false, name === FIRST_TARGET && !devices.length)));
}

/** Offers the profiles of some files, which may be each other's parents. With no files, there is no device. */
export async function setDevices(files: File[]): Promise<void> {
  devices = await Promise.all(files.map(readDevice));
  profile.replaceChildren(...devices.flatMap(({ profiles }) => profiles.map((name) => new Option(name, name))));
  byId("device").hidden = !devices.length;
  if (devices.length) {
    target.prepend(targetOfDevice);
    targetOfDevice.selected = true;
  } else {
    target.value ||= FIRST_TARGET;
    targetOfDevice.remove();
  }
}

async function readDevice(file: File): Promise<(typeof devices)[number]> {
  const data = await file.arrayBuffer();
  const profiles = await checker.profiles(data).catch((cause: Error) => {
    throw new Error(`Cannot take a device from ${file.name}: ${cause.message}`);
  });
  return { data, profiles };
}

export function chosenOptions(): Options {
  const own = devices.filter(({ profiles }) => profiles.includes(profile.value));
  const device = [...new Set([...own, ...devices])].map(({ data }) => data);
  return { targetEnv: target.value || undefined, device, profile: profile.value || undefined };
}
