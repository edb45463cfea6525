import { CLAUDE_CODE } from "@/lib/catalog/coding/names";
import { prefixOf } from "@/lib/catalog/names";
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
    .rulesFor(`${prefixOf(CLAUDE_CODE)}Bash`, agent)
    .flatMap(({ rule }) => (rule.shadow || rule.when ? [] : rule));
  const isReplaced = (name: CodingRuleName) => rules.some(({ replaces }) => replaces?.includes(name));

  return {
    allowedDomains: [...new Set([...ALLOWED_HOSTS, ...rules.flatMap(({ hosts = [] }) => hosts)])],
    credentialFiles: isReplaced("coding-credentials") ? [] : [...CREDENTIALS_AT_HOME, ...CREDENTIAL_NAMES],
    protectedSettings: isReplaced("coding-hook-settings") ? [] : PROTECTED_SETTINGS,
  };
}
