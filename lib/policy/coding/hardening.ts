import { CODING_SHELL } from "@/lib/catalog/coding/names";
import {
  ALLOWED_HOSTS,
  CREDENTIAL_NAMES,
  CREDENTIALS_AT_HOME,
  PROTECTED_SETTINGS,
} from "@/lib/facts/coding/lists";
import type { Policy } from "../policy";
import type { Agent } from "../scope";
import type { CodingRuleName } from "./rules";

/** What a host can enforce by itself of an agent's coding policy. */
export interface CodingLists {
  /** Names, or `*.example.com` for every name under one. */
  allowedDomains: string[];
  /** `~/…` is a file or a folder. Any other is a file's name in whichever folder, and may hold a `*`. */
  credentialFiles: string[];
  /** Files and folders: under `~`, absolute, or relative to the project. */
  protectedSettings: string[];
}

/** A host knows no conditions, so a rule that has one widens nothing here. */
export function codingListsFor(policy: Policy, agent: Agent): CodingLists {
  const rules = policy
    .rulesFor(CODING_SHELL, agent)
    .flatMap(({ rule }) => (rule.shadow || rule.when ? [] : rule));
  const isOff = (name: CodingRuleName) =>
    rules.some(
      ({ replaces, verdict }) => replaces?.includes(name) && verdict !== "hold" && verdict !== "deny",
    );

  return {
    allowedDomains: [...new Set([...ALLOWED_HOSTS, ...rules.flatMap(({ hosts = [] }) => hosts)])],
    credentialFiles: isOff("coding-credentials") ? [] : [...CREDENTIALS_AT_HOME, ...CREDENTIAL_NAMES],
    protectedSettings: isOff("coding-hook-settings") ? [] : PROTECTED_SETTINGS,
  };
}
