import { DEFAULT_WAIT_SECONDS } from "@/lib/agents/wait";
import { findPreset } from "@/lib/catalog/presets/presets";
import { openSettings } from "@/lib/catalog/source-settings";
import { newVersionsOf } from "@/lib/models/declare-contracts";
import type { Change } from "@/lib/records/change";
import { describeChannel } from "./channels";
import { isMapping } from "./document";
import type { LoadedConfig } from "./load";
import { listsLosingItems } from "./masking";
import { LOSES_ENTRIES, Mistakes, type Path } from "./mistakes";
import { describeModelAccess, describeProvider, modelConflicts } from "./models";
import { unfitOverlays } from "./overlays";
import type { Stored } from "./stored";
import { unknownNames } from "./unknown-names";

interface Comparison {
  change: Change;
  config: LoadedConfig;
  stored: Stored;
  refuse(path: Path, cause: string): void;
}

/** Throws with every way in which the file does not fit what the database holds. */
export async function refuseConflicts(change: Change, config: LoadedConfig, stored: Stored): Promise<void> {
  const mistakes = new Mistakes(config.file);
  const refuse = (path: Path, cause: string) => mistakes.add(config.placeOf(path), cause);
  const comparison = { change, config, stored, refuse };

  checkBlankFile(comparison);
  const known = {
    sources: namesAfter(config.sources, stored.sources),
    teams: namesAfter(config.teams, stored.teams),
    agents: namesAfter(config.agents, stored.agents),
    providers: namesAfter(config.providers, stored.providers),
    contracts: versionsAfter(config, stored),
  };
  for (const { path, cause } of unknownNames(config, known)) refuse(path, cause);
  for (const { path, cause } of modelConflicts(config, stored)) refuse(path, cause);
  checkTakeOvers(comparison);
  await checkTokens(comparison);
  for (const { path, cause } of await unfitOverlays(change, config, stored)) refuse(path, cause);
  mistakes.throwIfAny();
}

function checkBlankFile({ config, stored, refuse }: Comparison): void {
  const rows = [
    ...stored.sources.values(),
    ...stored.teams.values(),
    ...stored.agents.values(),
    ...stored.rules,
    stored.masking,
    ...stored.sso,
    ...stored.channels.values(),
    ...stored.providers.values(),
    ...stored.contracts.values(),
    stored.quotable,
  ];
  if (config.isBlank && rows.some((row) => row.managed)) {
    refuse([], "the file is empty, and would remove all that it declared before. To do that, write {} in it");
  }
}

/** What exists once the file is applied: what it declares, and what was made in the console. */
function namesAfter(declared: { name: string }[], rows: Map<string, { name: string; managed: boolean }>) {
  const fromConsole = [...rows.values()].filter((row) => !row.managed);
  return [...new Set([...declared, ...fromConsole].map(({ name }) => name))];
}

/** How many versions each contract has once the file is applied. */
function versionsAfter(config: LoadedConfig, stored: Stored): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { name, managed, versions } of stored.contracts.values())
    if (!managed) counts.set(name, versions.length);
  for (const contract of config.contracts) {
    const versions = stored.contracts.get(contract.name)?.versions ?? [];
    counts.set(contract.name, versions.length + newVersionsOf(contract, versions).length);
  }
  return counts;
}

/** The file may take over what was made in the console, but not drop one of its settings by silence. */
function checkTakeOvers({ change, config, stored, refuse }: Comparison): void {
  function compare(path: Path, inConsole: object, inFile: object) {
    const omitted = omittedKeys(inConsole, inFile).join(", ");
    if (omitted) {
      refuse(
        path,
        `was made in the console with settings that would be lost. Add ${omitted}, or use another name`,
      );
    }
  }

  for (const { settings, ...declared } of config.sources) {
    const source = stored.sources.get(declared.name);
    if (!source || source.managed) continue;
    const preset = findPreset(declared.preset);
    const inConsole = {
      ...openSettings(change.context.keys, source),
      content: source.content === (preset?.content ?? "records") ? undefined : source.content,
      zone: source.zone === preset?.zone ? undefined : source.zone,
      prefix: source.prefixed ? undefined : false,
      preset: source.preset ?? undefined,
    };
    compare(["sources", source.name], inConsole, { ...declared, ...settings });
  }

  const lost = config.masking ? listsLosingItems(stored.masking, config.masking) : [];
  for (const list of lost) refuse(["masking", list], LOSES_ENTRIES);

  for (const declared of config.agents) {
    const agent = stored.agents.get(declared.name);
    if (!agent || agent.managed) continue;
    if (agent.personal) refuse(["agents", agent.name], "is a personal agent. Use another name");
    const wait = agent.waitSeconds === DEFAULT_WAIT_SECONDS ? undefined : agent.waitSeconds;
    compare(
      ["agents", agent.name],
      { team: agent.teamId ?? undefined, wait, ...describeModelAccess(agent) },
      declared,
    );
  }

  for (const declared of config.providers) {
    const provider = stored.providers.get(declared.name);
    if (provider && !provider.managed)
      compare(["providers", provider.name], describeProvider(provider), declared);
  }

  for (const { name, settings, groups } of config.notifications) {
    const channel = stored.channels.get(name);
    if (!channel || channel.managed) continue;
    const inConsole = { ...describeChannel(channel, change.context.keys), events: undefined };
    compare(["notifications", name], inConsole, { ...settings, groups: groups[0] });
  }
}

function omittedKeys(before: object, after: unknown): string[] {
  return Object.entries(before).flatMap(([key, value]) => {
    const replacement = isMapping(after) ? after[key] : undefined;
    if (isMapping(value)) return omittedKeys(value, replacement).map((inner) => `${key}.${inner}`);
    return value !== undefined && replacement === undefined ? [key] : [];
  });
}

async function checkTokens({ change, config, stored, refuse }: Comparison): Promise<void> {
  const { keys, adminTokenHash } = change.context;
  const revoked = new Set((await change.db.revokedToken.findMany()).map(({ tokenHash }) => tokenHash));
  const holders = new Map([...stored.agents.values()].map((agent) => [agent.tokenHash, agent]));
  const declared = new Map(config.agents.map((agent) => [agent.name, agent]));

  for (const { name, token } of config.agents) {
    if (token === undefined) continue;
    const path = ["agents", name, "token"];
    const tokenHash = keys.digest("token", token);
    const holder = holders.get(tokenHash);

    if (tokenHash === adminTokenHash) refuse(path, "is also GATEHOUSE_ADMIN_TOKEN. The agent needs its own");
    // A revoked agent that still names its old token stays revoked, and does not stop the start.
    if (holder?.name === name) continue;
    if (revoked.has(tokenHash)) refuse(path, "was revoked, and never works again. Give the agent a new one");
    if (!holder) continue;

    const entry = declared.get(holder.name);
    const givesItUp = holder.tokenManaged || entry?.token !== undefined || (holder.managed && !entry);
    if (!givesItUp) refuse(path, `is also ${holder.name}'s. Each agent needs its own`);
  }
}
