import { z } from "zod";
import { giveUpAgentsOf } from "@/lib/agents/personal";
import { endAccessOf } from "@/lib/auth/end-access";
import { findUser, keepAnAdmin } from "@/lib/auth/manage-users";
import { adminsWhoCanSignIn, readSso, SEALED_AS, type SsoSettings, ssoSchema } from "@/lib/auth/sso-settings";
import { rowId } from "@/lib/auth/user-fields";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { GatehouseError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { refuseIfManaged } from "@/lib/core/managed";
import { stringifyJson } from "@/lib/json/stringify";
import { applyChange, type Change } from "@/lib/records/change";
import { changedFields } from "@/lib/records/changed-fields";
import { checkIssuer } from "./discovery";

export interface SsoView {
  settings?: Omit<SsoSettings, "clientSecret">;
  managed: boolean;
  teams: string[];
}

const ssoForm = ssoSchema.partial({ clientSecret: true });

export async function viewSso({ db, keys }: Context, actor: Actor): Promise<SsoView> {
  authorize(actor, "see users");
  const teams = (await db.team.findMany({ orderBy: { name: "asc" } })).map(({ name }) => name);
  const stored = await readSso(db, keys);
  if (!stored) return { managed: false, teams };
  const { clientSecret: _, ...settings } = stored.settings;
  return { settings, managed: stored.managed, teams };
}

/** Without `clientSecret`, the stored one stays, unless it would go to another provider. */
export async function saveSso(context: Context, actor: Actor, input: unknown): Promise<void> {
  authorize(actor, "manage users");
  const wanted = parseInput(ssoForm, input);
  const previous = (await readSso(context.db, context.keys))?.settings;
  const isSameProvider = previous?.issuer === wanted.issuer;
  const clientSecret = wanted.clientSecret ?? (isSameProvider ? previous.clientSecret : undefined);
  if (!clientSecret)
    throw new GatehouseError("INVALID_REQUEST", "clientSecret: is required for a new provider");
  if (!isSameProvider) await checkIssuer(wanted.issuer);

  await applyChange(context, actor, async (change) => {
    for (const [position, { team }] of wanted.mappings.entries()) {
      if (team && !(await change.db.team.count({ where: { name: team } }))) {
        throw new GatehouseError("INVALID_REQUEST", `mappings.${position}.team: names no team`);
      }
    }
    await editInConsole(change, { ...wanted, clientSecret });
  });
}

export async function removeSso(change: Change): Promise<void> {
  authorize(change.actor, "manage users");
  await editInConsole(change, undefined);
}

/** For the configuration file. If it has no such section, what the console set stays. */
export async function declareSso(change: Change, settings: SsoSettings | undefined): Promise<void> {
  if (settings || (await change.db.singleSignOn.count({ where: { managed: true } })))
    await store(change, settings);
}

/** Lets the next person with this verified address have the account, so nothing of its present holder is left. */
export async function unlinkUser(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage users");
  const user = await findUser(change, parseInput(z.strictObject({ id: rowId }), input).id);
  if (!user.issuer) return;
  await keepAnAdmin(change, user);

  await change.db.user.update({
    where: { id: user.id },
    data: { issuer: null, subject: null, passwordHash: null },
  });
  await change.db.passwordLink.deleteMany({ where: { userId: user.id } });
  change.record({ kind: "user.unlinked", data: { userId: user.id } });
  await endAccessOf(change, user.id);
  await giveUpAgentsOf(change, user.id);
}

async function editInConsole(change: Change, settings: SsoSettings | undefined): Promise<void> {
  const { db, actor } = change;
  refuseIfManaged(actor, (await db.singleSignOn.count({ where: { managed: true } })) > 0, "Single sign-on");
  if ((await db.user.count({ where: adminsWhoCanSignIn(settings?.issuer) })) === 0) {
    throw new GatehouseError("CONFLICT", "No admin could sign in afterwards. Give one a password first.");
  }
  await store(change, settings);
}

async function store(
  { db, context, actor, record }: Change,
  settings: SsoSettings | undefined,
): Promise<void> {
  const stored = await readSso(db, context.keys);
  if (!settings) {
    await db.singleSignOn.deleteMany();
    if (stored) record({ kind: "sso.removed", data: {} });
    return;
  }

  const managed = actor.via === "file";
  const before: object = { ...stored?.settings, managed: stored?.managed ?? false };
  const changed = changedFields(before, { ...settings, managed });
  if (!changed) return;
  const row = { sealedSettings: context.keys.seal(SEALED_AS, stringifyJson(settings)), managed };
  await db.singleSignOn.upsert({ where: { id: 1 }, create: row, update: row });
  const { issuer, passwords, mappings } = settings;
  record({ kind: "sso.saved", data: { changed: Object.keys(changed.after), issuer, passwords, mappings } });
}
