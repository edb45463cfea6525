import { posix } from "node:path";
import type { Import, Module } from "./read-module";

/** From the top down. Nothing imports from a row above its own. */
const AREAS = ["server", "proxy", "app", "components", "lib"];

const LIB_LAYERS = [
  ["cli"],
  ["runtime", "demo"],
  ["playground"],
  ["telemetry"],
  ["api", "mcp", "llm", "hooks", "trial", "policy-test", "replay", "audit", "oauth", "hardening", "backup"],
  ["http"],
  ["gate", "config", "insights", "outreach", "sso"],
  ["approvals", "drills", "policy", "flow", "catalog", "agents", "grant-ledger", "auth", "search", "models"],
  ["connectors", "masking", "facts", "notifications", "schemas", "receipts", "wire"],
  ["records"],
  ["db", "crypto", "json", "core"],
];

/** All that the SDK may load besides itself. */
const FREE_OF_THE_SERVER = /^lib\/(wire\/|json\/|receipts\/(verify|format)\b)/;
const WRITTEN_FOR_THE_SDK = /^(sdk\/|lib\/(wire\/|receipts\/(verify|format)\b))/;
const PACKAGES_OF_THE_SDK = /^(node:.+|zod|jose|ai|@openai\/agents)$/;

const CONTEXT = "lib/context";
/** These also run outside Next, straight on `node:http`. */
const RUNS_WITHOUT_NEXT = /^(lib|app\/api\/(metrics|mcp|v1|llm|health))\//;
const DATABASE_MODULES = /^(pg$|@prisma\/|lib\/db\/(?!generated\/enums$))/;
const DATABASE_HANDLES = ["db", "gatePool"];

/** One line for each breach of the architecture by these modules, which must not include tests. */
export function findViolations(modules: Module[]): string[] {
  const breaches = modules.flatMap((module) => {
    const faults = [
      ...module.imports.map((entry) => judgeImport(module.path, entry)),
      ...judgeModule(module),
    ];
    return faults.filter((fault) => fault !== undefined).map((fault) => `${module.path}: ${fault}`);
  });
  return [...breaches, ...findCycles(modules)];
}

function judgeModule({ path, properties }: Module): string[] {
  if (areaOf(path) !== "lib") {
    const handles = DATABASE_HANDLES.filter((name) => properties.has(name));
    return handles.map((name) => `uses .${name}, but only lib touches the database`);
  }
  return path === `${CONTEXT}.ts` || layerOf(path) >= 0 ? [] : ["is in no layer of scripts/imports/rules.ts"];
}

function judgeImport(from: string, { specifier, typeOnly }: Import): string | undefined {
  const local = resolveLocal(from, specifier);
  if (WRITTEN_FOR_THE_SDK.test(from)) {
    const staysInside = areaOf(from) === "sdk" && areaOf(local ?? "") === "sdk";
    const isFree = local === undefined ? PACKAGES_OF_THE_SDK.test(specifier) : FREE_OF_THE_SERVER.test(local);
    return staysInside || isFree ? undefined : `imports ${specifier}, but must load none of the server`;
  }
  if (/^next($|\/)/.test(specifier) && RUNS_WITHOUT_NEXT.test(from)) {
    return `imports ${specifier}, but must work without Next`;
  }
  if (!typeOnly && areaOf(from) !== "lib" && DATABASE_MODULES.test(local ?? specifier)) {
    return `imports ${specifier}, but only lib touches the database`;
  }
  if (local === undefined) return undefined;
  if (local === CONTEXT) return typeOnly ? undefined : `must use "import type" for ${specifier}`;
  if (!AREAS.includes(areaOf(local))) return `imports ${specifier}, which is not part of the product`;

  const upwards = AREAS.indexOf(areaOf(local)) < AREAS.indexOf(areaOf(from));
  const upALayer = layerOf(local) >= 0 && layerOf(local) < layerOf(from);
  return upwards || upALayer ? `imports ${specifier}, which is above it` : undefined;
}

function findCycles(modules: Module[]): string[] {
  const uses = new Map<string, Set<string>>();
  for (const { path, imports } of modules) {
    const from = libFolderOf(path);
    for (const { specifier } of imports) {
      const to = libFolderOf(resolveLocal(path, specifier) ?? "");
      if (from && to && from !== to) uses.set(from, (uses.get(from) ?? new Set<string>()).add(to));
    }
  }

  const cycles: string[] = [];
  const explored = new Set<string>();
  const explore = (folder: string, trail: string[]) => {
    if (trail.includes(folder)) {
      cycles.push(`lib: cycle ${[...trail.slice(trail.indexOf(folder)), folder].join(" → ")}`);
    } else if (!explored.has(folder)) {
      explored.add(folder);
      for (const next of uses.get(folder) ?? []) explore(next, [...trail, folder]);
    }
  };
  for (const folder of uses.keys()) explore(folder, []);
  return cycles;
}

/** The path from the project's root, or nothing for a package. */
function resolveLocal(from: string, specifier: string): string | undefined {
  if (specifier.startsWith("@/")) return posix.normalize(specifier.slice(2));
  return specifier.startsWith(".") ? posix.join(posix.dirname(from), specifier) : undefined;
}

function areaOf(path: string): string {
  return path.split(/[/.]/)[0] ?? "";
}

function libFolderOf(path: string): string | undefined {
  return /^lib\/([^/]+)\//.exec(path)?.[1];
}

function layerOf(path: string): number {
  return LIB_LAYERS.findIndex((folders) => folders.includes(libFolderOf(path) ?? ""));
}
