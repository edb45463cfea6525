import { isDeepStrictEqual } from "node:util";
import { DEFAULT_WAIT_SECONDS } from "@/lib/agents/wait";
import { readSso } from "@/lib/auth/sso-settings";
import { CLAUDE_CODE } from "@/lib/catalog/coding/names";
import { openOverlay } from "@/lib/catalog/overlay/sealed";
import { findPreset } from "@/lib/catalog/presets/presets";
import { openSettings } from "@/lib/catalog/source-settings";
import { overlayOf, settingsOf, withoutOverlay } from "@/lib/catalog/tool-settings";
import { defaultLimits, limitsSchema } from "@/lib/core/limits";
import type { Keys } from "@/lib/crypto/keys";
import type { Transaction } from "@/lib/db/client";
import type { Source } from "@/lib/db/generated/client";
import { canonicalJson } from "@/lib/json/canonical";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import { readMasking } from "@/lib/masking/admin/store";
import type { MaskingSettings } from "@/lib/masking/settings";
import { loadContracts } from "@/lib/models/contracts";
import { loadProviders } from "@/lib/models/providers";
import { type Quotable, readQuotable } from "@/lib/models/quotable";
import type { Rule } from "@/lib/policy/rule";
import { loadPolicy } from "@/lib/policy/store";
import { changedFields } from "@/lib/records/changed-fields";
import { describeChannel } from "./channels";
import { printableKey } from "./mistakes";
import { describeContract, describeModelAccess, describeProvider } from "./models";
import { type Quarantined, resolvePaths } from "./read-source";
import { describeSso } from "./sso";

/**
 * How an installation behaves, in the shape of the file, whoever set it up. Defaults are left out, and
 * order is fixed. It holds secrets, and in place of each agent's token its digest.
 */
export type Setup = {
  sources: Record<string, JsonObject>;
  teams: Record<string, { tools?: string[] }>;
  agents: Record<string, { tools?: string[] } & JsonObject>;
  rules: Rule[];
  masking: Partial<MaskingSettings>;
  notifications: Record<string, JsonObject>;
  sso: { mappings?: { team?: string }[] } & JsonObject;
  providers: Record<string, { key?: string } & JsonObject>;
  contracts: Record<string, { earlier?: JsonObject[] } & JsonObject>;
  quotable: Partial<Quotable>;
  limits: Record<string, number>;
};

/** For each thing that the file could manage, by a name for people, whether it does. */
export type Ownership = Map<string, boolean>;

export async function readSetup(
  db: Transaction,
  keys: Keys,
): Promise<{ setup: Setup; ownership: Ownership }> {
  const ownership: Ownership = new Map();
  // The file cannot say that a grant expires, and must not make a passing one permanent.
  const grants = { where: { expiresAt: null }, select: { pattern: true, managed: true } };

  function grantsOf(
    holder: string,
    row: { managed: boolean; grants: { pattern: string; managed: boolean }[] },
  ) {
    ownership.set(holder, row.managed);
    for (const { pattern, managed } of row.grants) ownership.set(`grant ${pattern} of ${holder}`, managed);
    return unlessEmpty(row.grants.map(({ pattern }) => pattern).sort());
  }

  const unaccepted = await db.tool.findMany({
    where: { OR: [{ pin: null }, { state: { notIn: ["active", "missing"] } }] },
    select: { sourceId: true, kind: true, name: true },
    orderBy: { kind: "asc" },
  });
  // A grant is all that a file says of the built-in source.
  const sources = byName(await db.source.findMany({ where: { name: { not: CLAUDE_CODE } } }), (source) => {
    ownership.set(`source ${source.name}`, source.managed);
    const quarantined: Quarantined = {};
    for (const { kind, name } of unaccepted.filter(({ sourceId }) => sourceId === source.id)) {
      quarantined[kind] = [...(quarantined[kind] ?? []), name].sort();
    }
    return {
      ...describeSource(source, keys),
      tools: unlessEmpty(toolSettingsOf(source, keys, ownership)),
      quarantined: unlessEmpty(quarantined),
    };
  });

  const teams = byName(await db.team.findMany({ include: { grants } }), (team) => ({
    tools: grantsOf(`team ${team.name}`, team),
  }));

  // A personal agent comes from its person's consent, which no file can give.
  const shared = await db.agent.findMany({ where: { personal: false }, include: { grants, team: true } });
  const agents = byName(shared, (agent) => {
    const { name, status, tokenHash, waitSeconds } = agent;
    const tools = grantsOf(`agent ${name}`, agent);
    if (tokenHash || status === "revoked") ownership.set(`token of agent ${name}`, agent.tokenManaged);
    return {
      status: status === "active" ? undefined : status,
      token: status === "revoked" ? undefined : (tokenHash ?? undefined),
      team: agent.team?.name,
      tools,
      mayRequest: unlessEmpty(agent.mayRequest),
      ...describeModelAccess(agent),
      wait: waitSeconds === DEFAULT_WAIT_SECONDS ? undefined : `${waitSeconds}s`,
    };
  });

  const rules = (await loadPolicy(db, keys)).rules.map(({ managed = false, ...rule }) => {
    ownership.set(`rule ${rule.name}`, managed);
    return rule;
  });

  const { settings, managed } = await readMasking(db, keys);
  const masking = withoutEmptyLists(settings);
  if (unlessEmpty(masking)) ownership.set("masking", managed);

  const notifications = byName(await db.channel.findMany(), (channel) => {
    ownership.set(`channel ${channel.name}`, channel.managed);
    return describeChannel(channel, keys);
  });

  const signOn = await readSso(db, keys);
  if (signOn) ownership.set("single sign-on", signOn.managed);
  const sso = signOn ? describeSso(signOn.settings) : {};

  const providers = byName(await loadProviders(db, keys), (provider) => {
    ownership.set(`provider ${provider.name}`, provider.managed);
    return describeProvider(provider);
  });
  const contracts = byName(await loadContracts(db), (contract) => {
    ownership.set(`contract ${contract.name}`, contract.managed);
    return describeContract(contract);
  });
  const marked = await readQuotable(db, keys);
  const quotable = withoutEmptyLists(marked.lists);
  if (unlessEmpty(quotable)) ownership.set("quotable", marked.managed);

  const installation = await db.installation.findFirstOrThrow();
  const limits = changedFields(defaultLimits, limitsSchema.parse(installation.limits))?.after ?? {};
  return {
    setup: parseStored(
      stringifyJson({
        sources,
        teams,
        agents,
        rules,
        masking,
        notifications,
        sso,
        providers,
        contracts,
        quotable,
        limits,
      }),
    ),
    ownership,
  };
}

function describeSource(source: Source, keys: Keys) {
  const settings = openSettings(keys, source);
  const resolved = { ...settings };
  resolvePaths(resolved, "/");

  const { kind, ...own } = settings;
  return {
    kind,
    preset: source.preset ?? undefined,
    zone: source.zone,
    content:
      source.content === (findPreset(source.preset)?.content ?? "records") ? undefined : source.content,
    prefix: source.prefixed ? undefined : false,
    relativeTo: isDeepStrictEqual(resolved, settings) ? undefined : "server",
    ...own,
  };
}

/** What the file and the console say of each tool, as one. The file has the last word. */
function toolSettingsOf(source: Source, keys: Keys, ownership: Ownership) {
  const names = Object.keys({
    ...(source.toolSettings as object),
    ...(source.declaredToolSettings as object),
  });
  const merged = names.sort().flatMap((name) => {
    const declared = settingsOf(source.declaredToolSettings, name);
    const chosen = settingsOf(source.toolSettings, name);
    const plain = withoutOverlay({ ...chosen, ...declared });
    const all = {
      ...parseStored<JsonObject>(
        canonicalJson({ ...plain, arguments: unlessEmpty({ ...chosen.arguments, ...declared.arguments }) }),
      ),
      overlay: unlessEmpty(openOverlay(keys, { sourceId: source.id, name }, overlayOf(source, name))),
    };
    const settings = Object.entries(all).filter(([, value]) => value !== undefined);
    for (const [field] of settings)
      ownership.set(`${field} of ${source.name}'s ${printableKey(name)}`, field in declared);
    return settings.length > 0 ? [[name, Object.fromEntries(settings)]] : [];
  });
  return Object.fromEntries(merged);
}

function byName<Row extends { name: string }>(rows: Row[], describe: (row: Row) => object) {
  const sorted = rows.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return Object.fromEntries(sorted.map((row) => [row.name, describe(row)]));
}

function withoutEmptyLists(lists: Record<string, unknown[]>) {
  return Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0));
}

function unlessEmpty<Value extends object>(value: Value): Value | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
}
