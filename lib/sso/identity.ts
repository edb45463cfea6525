import { plainIssuer, type SsoSettings } from "@/lib/auth/sso-settings";
import { emailAddress, personName } from "@/lib/auth/user-fields";
import { type Role, roles } from "@/lib/core/actor";

type Claims = Record<string, unknown>;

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

/** Asks UserInfo only for what the ID token lacks. */
export async function identify(
  settings: SsoSettings,
  idToken: Claims,
  askUserInfo: () => Promise<Claims>,
): Promise<Identity> {
  if (!idToken.email || !claimAt(idToken, settings.groupsClaim))
    return readIdentity(settings, idToken, await askUserInfo());
  if (idToken.email_verified !== undefined) return readIdentity(settings, idToken);
  // Only linking needs this answer, so a failure keeps nobody else out.
  return readIdentity(settings, idToken, await askUserInfo().catch(() => ({})));
}

/** An address and its verification always come from the same set of claims. */
export function readIdentity({ groupsClaim }: SsoSettings, idToken: Claims, userInfo: Claims = {}): Identity {
  const claims = { ...userInfo, ...idToken };
  const vouched = [idToken, userInfo].find(vouchesForAddress);
  return {
    issuer: plainIssuer(String(idToken.iss)),
    subject: String(idToken.sub),
    email: emailAddress.safeParse(vouched?.email ?? claims.email ?? claims.preferred_username).data,
    isEmailVerified: vouched !== undefined,
    name: personName.safeParse(claims.name).data,
    groups: [claimAt(claims, groupsClaim)].flat().filter((group) => typeof group === "string"),
  };
}

/** Reading an address trims it and lowers its case, which would make another person's of one with a Kelvin sign. */
function vouchesForAddress({ email, email_verified }: Claims): boolean {
  const isPlain = typeof email === "string" && email !== "" && email === email.normalize().trim();
  return isPlain && String(email_verified) === "true";
}

/** A claim's name may itself hold dots, as a URL does. Otherwise they lead into it. */
function claimAt(claims: Claims, path: string): unknown {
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
