import type { Scalar } from "yaml";
import type { Path } from "./mistakes";
import { JSON_TAG } from "./scalar";
import { type Variables, variablesIn } from "./variables";

const CLASSIFYING_KEYS = [
  "kind",
  "zone",
  "content",
  "preset",
  "prefix",
  "relativeTo",
  "quarantined",
  "tools",
];

export const STAND_IN_FORMS = [
  "https://unset.invalid",
  "postgres://unset@unset.invalid/unset",
  "mysql://unset@unset.invalid/unset",
  `whsec_${"0".repeat(32)}`,
];

/** Elsewhere a stand-in could change what the file means, so an unset variable stays a mistake. */
export function withStandIns(variables: Variables, { value, tag }: Scalar, path: Path): Variables {
  const names = variablesIn(String(value));
  if (names.length === 0 || !holdsSecrets(path)) return variables;
  return Object.fromEntries(
    names.map((name) => [name, variables[name] ?? (tag === JSON_TAG ? "0" : `stand-in-${name}`)]),
  );
}

/** How to reach a source, a provider, a channel or a decision point, an agent's token, and the arguments that are fixed for a call. */
function holdsSecrets([section, member, key, ...within]: Path): boolean {
  if (section === "sso") return ["issuer", "clientId", "clientSecret"].includes(String(member));
  if (section === "sources") return !CLASSIFYING_KEYS.includes(String(key)) || within.includes("fixed");
  if (section === "providers") return key !== "api";
  if (section === "notifications")
    return ["token", "signingSecret", "apiUrl", "user", "password", "url", "secret"].includes(String(key));
  return section === "agents" ? key === "token" : section === "rules" && (key === "consult" || key === "set");
}
