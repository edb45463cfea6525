import type { Effect, Zone } from "@/lib/db/generated/enums";
import { isJsonObject, type Json } from "@/lib/json/value";
import type { Facts } from "../facts";
import { emptyValues } from "../fields";
import type { ShellFindings } from "../shell/read";
import {
  forcePushes,
  instructsAgentWithDownload,
  onlySetsUpShell,
  printsCredential,
  shedsHook,
  stopsOrWipesMachine,
} from "./deeds";
import { deletesOutside } from "./deletions";
import { Expander } from "./expander";
import { codingFields } from "./fields";
import { hostsOf, isListed, isOwnMachine } from "./hosts";
import { Places } from "./places";
import { holdsCredentials, isCredential, isHookSetting, isMachineSetting } from "./sensitive-files";
import { changesHookSettings, changesMachineSettings, readsCredentialFiles } from "./sensitive-uses";
import { shippingOf } from "./shipping/shipping";
import { StepPaths } from "./step-paths";
import { uploads } from "./uploads";
import type { FileAccess, Workspace } from "./workspace";

export interface CodingCall {
  workspace: Json | undefined;
  shell: ShellFindings | undefined;
  /** The texts of its path arguments, and what the tool does with them. */
  paths: string[];
  access: FileAccess;
  /** Of its URL arguments. */
  hosts: string[];
}

export interface CodingFindings {
  facts: Facts["coding"];
  /** Undefined where the tool's own holds. */
  effect?: Effect;
  zone?: Zone;
}

const DESTRUCTIVE = ["deletesOutside", "forcePushes", "dropsData", "publishes", "deploys"] as const;
const NOTHING = emptyValues(codingFields);

/** What a coding agent's call means in its workspace. A program of which nothing is known is taken to do its job. */
export function codingFacts({ workspace, shell, paths, access, hosts }: CodingCall): CodingFindings {
  const places = new Places(workspaceIn(workspace));
  const found = shell ? judgeCommand(shell, places) : { facts: { ...NOTHING } };
  const { facts } = found;

  const files = paths.map((path) => places.fromHome(places.locate(path)));
  if (access === "reads" || access === "any") {
    facts.readsCredentials ||= files.some(isCredential) || files.some(holdsCredentials);
  }
  if (access === "writes" || access === "any") {
    facts.changesHook ||= files.some(isHookSetting);
    facts.changesMachine ||= files.some(isMachineSetting);
  }
  // A page of the developer's own server goes nowhere.
  return hosts.length > 0 && hosts.every(isOwnMachine) ? { ...found, zone: "internal" } : found;
}

function judgeCommand(shell: ShellFindings, places: Places): CodingFindings {
  const { steps, values, hidden } = shell.outline;
  const expander = new Expander(values, places.root);
  const paths = new StepPaths(expander, places);
  const shipped = steps.map(shippingOf);
  const reached = steps.map((step) => ({ step, hosts: hostsOf(step, expander) }));
  const outside = [...new Set(reached.flatMap(({ hosts }) => hosts))].filter((host) => !isOwnMachine(host));

  const facts: Facts["coding"] = {
    deletesOutside: deletesOutside(steps, paths),
    changesMachine: steps.some((step) => changesMachineSettings(step, paths) || stopsOrWipesMachine(step)),
    forcePushes: steps.some(forcePushes),
    dropsData: shell.facts.dropsData,
    publishes: shipped.includes("publishes"),
    deploys: shipped.includes("deploys"),
    readsCredentials: readsCredentialFiles(steps, paths) || steps.some(printsCredential),
    uploads: reached.some(({ step, hosts }) => uploads(step, hosts)),
    unlistedHosts: outside.filter((host) => !isListed(host)),
    runsDownload: shell.facts.runsDownload || steps.some(instructsAgentWithDownload),
    changesHook: steps.some((step) => changesHookSettings(step, paths) || shedsHook(step)),
    // Last, since any of the others may have exhausted it.
    hidesCommand: expander.isExhausted || !hidden.every(onlySetsUpShell),
  };

  const destroys = DESTRUCTIVE.some((name) => facts[name]);
  // With no host named, it talks to the project's own remote, registry or cloud account.
  const usesOwnService = shell.facts.network && steps.some((step) => step.network && step.hosts.length === 0);
  return {
    facts,
    effect: destroys ? "destructive" : shell.effect === "read" ? "read" : "write",
    zone: outside.length > 0 || facts.uploads ? "external" : usesOwnService ? "trusted" : undefined,
  };
}

function workspaceIn(value: Json | undefined): Workspace {
  const given = isJsonObject(value) ? value : {};
  const textOf = (name: keyof Workspace) => (typeof given[name] === "string" ? given[name] : "");
  return { cwd: textOf("cwd"), root: textOf("root"), home: textOf("home") };
}
