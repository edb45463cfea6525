import { HookFiles } from "../hook-files";
import { type Machine, SCOPES, type Scope } from "../places";
import type { Finding } from "./finding";
import { checkHookFiles, checkHooks } from "./hooks";
import { loadLayers } from "./layers";
import { checkBypass } from "./permissions";
import { checkSandbox } from "./sandbox";
import { checkServers } from "./servers";
import { checkCommittedTokens } from "./tokens";

export interface Audit {
  /** The settings files that were read, the one that wins first. */
  files: string[];
  /** Holes first. */
  findings: Finding[];
}

/** Audits what is in force on this machine or, given a scope, what that scope provides by itself on any machine. */
export async function auditSettings(machine: Machine, only?: Scope): Promise<Audit> {
  const scopes = only ? [only] : SCOPES;
  const hookFiles = new HookFiles(machine.home);
  const unreadable: Finding[] = [];
  const layers = await loadLayers(machine, scopes, unreadable);
  const findings = [
    ...unreadable,
    ...checkHooks(layers),
    ...(only ? [] : await checkHookFiles(layers, hookFiles)),
    ...checkBypass(layers),
    ...checkSandbox(layers),
    ...(await checkServers(layers, machine, scopes)),
    ...(scopes.includes("project")
      ? await checkCommittedTokens(machine.project, await hookFiles.tokens())
      : []),
  ];
  return {
    files: layers.all.map(({ file }) => file),
    findings: findings.sort((a, b) => a.level.localeCompare(b.level)),
  };
}
