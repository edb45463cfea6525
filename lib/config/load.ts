import { dirname, resolve } from "node:path";
import { z } from "zod";
import type { SsoSettings } from "@/lib/auth/sso-settings";
import { defaultLimits, type Limits, limitsSchema } from "@/lib/core/limits";
import type { MaskingSettings } from "@/lib/masking/settings";
import type { DeclaredContract } from "@/lib/models/declare-contracts";
import type { ProviderFields } from "@/lib/models/providers";
import type { Quotable } from "@/lib/models/quotable";
import type { ChannelFields } from "@/lib/outreach/channel-fields";
import type { Rule } from "@/lib/policy/rule";
import { readChannel } from "./channels";
import { check, child, type Entry, namedEntries } from "./check";
import { ConfigDocument } from "./document";
import { readMaskingSection } from "./masking";
import { CONFIG_FILE, type Path, type Place } from "./mistakes";
import { readContracts, readProvider, readQuotableSection } from "./models";
import { type DeclaredAgent, type DeclaredTeam, holderReaders } from "./read-agent";
import { readRules } from "./read-rules";
import { type DeclaredSource, readSource } from "./read-source";
import { readText } from "./read-text";
import { readSsoSection } from "./sso";
import type { Variables } from "./variables";

/** A file that is sound in itself. Whether it fits the database is known only when it is applied. */
export interface LoadedConfig {
  file: string;
  /** It holds nothing but comments, which is more often an accident than a wish to remove everything. */
  isBlank: boolean;
  sources: DeclaredSource[];
  teams: DeclaredTeam[];
  agents: DeclaredAgent[];
  rules: Rule[];
  /** Undefined if the file leaves masking to the console. */
  masking?: MaskingSettings;
  notifications: ChannelFields[];
  sso?: SsoSettings;
  providers: ProviderFields[];
  contracts: DeclaredContract[];
  /** Undefined if the file leaves it to the console. */
  quotable?: Quotable;
  limits: Limits;
  placeOf(path: Path): Place;
  withoutVariables(text: string): string;
}

const SECTIONS = [
  "sources",
  "teams",
  "agents",
  "rules",
  "masking",
  "notifications",
  "sso",
  "providers",
  "contracts",
  "quotable",
  "limits",
];
const sections = z.strictObject(Object.fromEntries(SECTIONS.map((name) => [name, z.unknown().optional()])));

/** Reads a YAML or JSON file, or throws one error that lists every mistake in it. */
export async function loadConfig(
  path: string,
  variables: Variables,
  { secretsOptional = false } = {},
): Promise<LoadedConfig> {
  const file = resolve(path);
  const document = new ConfigDocument(file, await readText(file, CONFIG_FILE), {
    variables,
    secretsOptional,
  });
  const root: Entry = { document, path: [], value: document.value };
  check(root, sections, SECTIONS);

  const sources = namedEntries(child(root, "sources"));
  const { readTeam, readAgent } = holderReaders(sources.map(({ name }) => name).filter(isPlainName));
  const config = {
    file,
    isBlank: document.value === undefined,
    sources: sources.flatMap((entry) => readSource(entry, dirname(file)) ?? []),
    teams: namedEntries(child(root, "teams")).flatMap((entry) => readTeam(entry) ?? []),
    agents: namedEntries(child(root, "agents")).flatMap((entry) => readAgent(entry) ?? []),
    rules: readRules(child(root, "rules")),
    masking: readMaskingSection(child(root, "masking")),
    notifications: namedEntries(child(root, "notifications")).flatMap((entry) => readChannel(entry) ?? []),
    sso: readSsoSection(child(root, "sso")),
    providers: namedEntries(child(root, "providers")).flatMap((entry) => readProvider(entry) ?? []),
    contracts: await readContracts(namedEntries(child(root, "contracts"))),
    quotable: readQuotableSection(child(root, "quotable")),
    limits: check(child(root, "limits"), limitsSchema, Object.keys(defaultLimits)) ?? defaultLimits,
    placeOf: document.placeOf,
    withoutVariables: document.withoutVariables,
  };
  for (const section of ["teams", "agents", "notifications", "providers", "contracts"] as const) {
    refuseRepeatedNames(document, section, config[section]);
  }
  refuseSharedTokens(document, config.agents);

  document.mistakes.throwIfAny();
  return config;
}

const isPlainName = (name: string) => /^[\w-]+$/.test(name);

/** Keys that differ in YAML are one name if only outer spaces or the encoding of an accent set them apart. */
function refuseRepeatedNames(document: ConfigDocument, section: string, named: { name: string }[]): void {
  const seen = new Set<string>();
  for (const { name } of named) {
    if (seen.has(name)) document.refuse([section, name], "is listed twice");
    seen.add(name);
  }
}

function refuseSharedTokens(document: ConfigDocument, agents: DeclaredAgent[]): void {
  const holders = new Map<string, string>();
  for (const { name, token } of agents) {
    if (token === undefined) continue;
    const holder = holders.get(token);
    if (holder) document.refuse(["agents", name, "token"], `is also ${holder}'s. Each agent needs its own`);
    else holders.set(token, name);
  }
}
