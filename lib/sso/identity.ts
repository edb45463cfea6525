import { plainIssuer, type SsoSettings } from "@/lib/auth/sso-settings";
import { emailAddress, personName } from "@/lib/auth/user-fields";
import { type Role, roles } from "@/lib/core/actor";

export type Claims = Record<string, unknown>;

/** What the provider says of a person. Only the issuer and the subject together identify them. */
export interface Identity {
  issuer: string;
  subject: string;
  email?: string;
  isEmailVerified: boolean;
  name?: string;
  groups: string[];
}

export interface Standing {
  role: Role;
  groups: string[];
  team?: string;
}

/** `userInfo` fills in what the ID token lacks. An address and its verification always come from the same one. */
export function readIdentity({ groupsClaim }: SsoSettings, idToken: Claims, userInfo: Claims = {}): Identity {
  const claims = { ...userInfo, ...idToken };
  const vouched = [idToken, userInfo].find(
    ({ email, email_verified }) => email && String(email_verified) === "true",
  );
  return {
    issuer: plainIssuer(String(idToken.iss)),
    subject: String(idToken.sub),
    email: emailAddress.safeParse(vouched?.email ?? claims.email ?? claims.preferred_username).data,
    isEmailVerified: vouched !== undefined,
    name: personName.safeParse(claims.name).data,
    groups: [claimAt(claims, groupsClaim)].flat().filter((group) => typeof group === "string"),
  };
}

/** A claim's name may itself hold dots, as a URL does. Otherwise they lead into it. */
export function claimAt(claims: Claims, path: string): unknown {
  return (
    claims[path] ??
    path.split(".").reduce<unknown>((value, key) => (value as Claims | undefined)?.[key], claims)
  );
}

/** The highest role, every approver group and the first team that these groups map to. Undefined if none is mapped. */
export function standingOf({ mappings }: SsoSettings, groups: string[]): Standing | undefined {
  const matching = mappings.filter(({ group }) => group === "*" || groups.includes(group));
  const role = roles.find((candidate) => matching.some((mapping) => mapping.role === candidate));
  if (!role) return undefined;
  return {
    role,
    groups: [...new Set(matching.flatMap(({ approverGroups }) => approverGroups))],
    team: matching.find(({ team }) => team)?.team,
  };
}
