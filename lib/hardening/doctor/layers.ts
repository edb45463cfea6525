import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { isGatehouseError } from "@/lib/core/errors";
import { MANAGED_FILE } from "../managed";
import { filesOf, type Machine, type Scope } from "../places";
import { SettingsText } from "../settings-text";
import { readText } from "../text-file";
import { type Finding, hole } from "./finding";

export interface Layer {
  scope: Scope;
  file: string;
  settings: unknown;
}

export interface Found<Value = unknown> {
  value: Value;
  scope: Scope;
  file: string;
}

export function at(value: unknown, key: string): unknown {
  return key.split(".").reduce((inner, name) => (Object(inner) as Record<string, unknown>)[name], value);
}

export function listAt(value: unknown, key: string): unknown[] {
  const list = at(value, key);
  return Array.isArray(list) ? list : [];
}

/** Settings files, the one that wins first. */
export class Layers {
  readonly all: Layer[];

  constructor(all: Layer[]) {
    this.all = all;
  }

  only(...scopes: Scope[]): Layers {
    return new Layers(this.all.filter(({ scope }) => scopes.includes(scope)));
  }

  /** Without what a project can bring along. */
  get trusted(): Layers {
    return this.only("managed", "user");
  }

  /** Only the managed ones, if these set the lock. */
  under(lock: string): Layers {
    const managed = this.only("managed");
    return managed.value(lock)?.value === true ? managed : this;
  }

  /** Of a single value, the highest counts. */
  value(key: string): Found | undefined {
    return this.all
      .map(({ settings, scope, file }) => ({ value: at(settings, key), scope, file }))
      .find(({ value }) => value !== undefined);
  }

  /** Lists are joined. */
  items(key: string): Found[] {
    return this.all.flatMap(({ settings, scope, file }) =>
      listAt(settings, key).map((value) => ({ value, scope, file })),
    );
  }

  texts(key: string): Found<string>[] {
    return this.items(key).filter((item): item is Found<string> => typeof item.value === "string");
  }
}

/** A file that cannot be read becomes a finding, so that the rest is still audited. */
export async function readJsonFile(file: string, findings: Finding[]): Promise<unknown> {
  try {
    const text = await readText(file);
    return text === undefined ? undefined : new SettingsText(file, text).get([]);
  } catch (error) {
    if (!isGatehouseError(error)) throw error;
    const problem = `${error.message} Nothing that it sets can be relied on.`;
    findings.push(hole("unreadable-file", file, problem, "Correct the file, and run this again."));
    return undefined;
  }
}

export async function loadLayers(machine: Machine, scopes: readonly Scope[], findings: Finding[]) {
  const layers: Layer[] = [];
  for (const scope of scopes) {
    const files = scope === "managed" ? await managedFiles(machine) : [filesOf(scope, machine).settings];
    // In the home folder, the project's settings are the user's.
    if (scope === "project" && scopes.includes("user") && files[0] === filesOf("user", machine).settings)
      continue;
    for (const file of files) {
      const settings = await readJsonFile(file, findings);
      if (settings) layers.push({ scope, file, settings });
    }
  }
  return new Layers(layers);
}

/** Drop-in files override the main one, and later names override earlier ones. */
async function managedFiles({ managedDir }: Machine): Promise<string[]> {
  const folder = join(managedDir, "managed-settings.d");
  const names = (await readdir(folder).catch(() => [])).filter((name) => /^[^.].*\.json$/.test(name));
  return [join(managedDir, MANAGED_FILE), ...names.sort().map((name) => join(folder, name))].reverse();
}
