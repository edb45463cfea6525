import { z } from "zod";
import type { Context } from "@/lib/context";
import { GatehouseError } from "@/lib/core/errors";
import { isLoopback } from "@/lib/core/loopback";
import type { Keys } from "@/lib/crypto/keys";
import type { Transaction } from "@/lib/db/client";
import type { Prisma, User } from "@/lib/db/generated/client";
import { parseStored } from "@/lib/json/stored";
import type { Change } from "@/lib/records/change";
import { groupNames, personName, roleName } from "./user-fields";

export const SEALED_AS = "single sign-on settings";

const line = z
  .string()
  .trim()
  .min(1, "must not be empty")
  .max(1000, "must have at most 1000 characters")
  .regex(/^\P{Cc}*$/u, "must not contain control characters");

export const mappingSchema = z.strictObject({
  /** As the provider spells it. `*` is everyone whom the provider signs in. */
  group: line,
  role: roleName.default("member"),
  team: line.optional(),
  approverGroups: groupNames.default([]),
});

export const ssoSchema = z.strictObject({
  issuer: line
    .refine(isSafeIssuer, "must be an https address with no query, such as https://login.example.com")
    .transform(plainIssuer),
  clientId: line,
  clientSecret: line,
  /** What the sign-in button calls the provider. */
  label: personName.default("single sign-on"),
  scopes: z
    .array(line.regex(/^\S+$/, "each scope is one word"))
    .default(["openid", "email", "profile"])
    .transform((scopes) => [...new Set(["openid", ...scopes])]),
  groupsClaim: line.default("groups"),
  passwords: z.boolean().default(true),
  mappings: z
    .array(mappingSchema)
    .min(1, "must map at least one group")
    .max(500, "may map at most 500 groups"),
});

export type SsoSettings = z.output<typeof ssoSchema>;

export async function readSso(db: Transaction, keys: Keys) {
  const row = await db.singleSignOn.findFirst();
  if (!row) return undefined;
  return {
    settings: parseStored<SsoSettings>(keys.open(SEALED_AS, row.sealedSettings)),
    managed: row.managed,
  };
}

export async function findSsoSettings({ db, keys }: Context): Promise<SsoSettings | undefined> {
  return (await readSso(db, keys))?.settings;
}

/** Providers differ on the final slash, and people paste the discovery document's address. */
export function plainIssuer(issuer: string): string {
  return issuer.replace(/\/(\.well-known\/openid-configuration)?$/, "");
}

/** Admins with a password or a link to this provider. One who was only invited does not count: their link may never be used. */
export function adminsWhoCanSignIn(issuer: string | undefined): Prisma.UserWhereInput {
  return {
    role: "admin",
    disabledAt: null,
    OR: [{ passwordHash: { not: null } }, ...(issuer ? [{ issuer }] : [])],
  };
}

/** With passwords off, an admin's still works until some admin has come in through the provider. */
export async function mayUsePassword(
  context: Context,
  user: Pick<User, "role" | "rescuedUntil">,
): Promise<boolean> {
  const sso = await findSsoSettings(context);
  if (!sso || sso.passwords || (user.rescuedUntil?.getTime() ?? 0) > context.clock.now()) return true;
  const linkedAdmins = { role: "admin", disabledAt: null, issuer: sso.issuer } as const;
  return user.role === "admin" && (await context.db.user.count({ where: linkedAdmins })) === 0;
}

export async function refuseIfPasswordsAreOff({ db, context }: Change): Promise<void> {
  if ((await readSso(db, context.keys))?.settings.passwords === false) {
    throw new GatehouseError(
      "CONFLICT",
      "Passwords are switched off. People come in through single sign-on.",
    );
  }
}

function isSafeIssuer(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, hostname, username, password } = new URL(text);
  const isSecure = protocol === "https:" || (protocol === "http:" && isLoopback(hostname));
  return isSecure && !username && !password && !/[?#]/.test(text);
}
