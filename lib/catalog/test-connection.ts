import { z } from "zod";
import { type Connection, faultOf } from "@/lib/connectors/connector";
import { connect, credentialsIn, type SourceSettings, sourceSettingsSchema } from "@/lib/connectors/kinds";
import { type DocumentOutline, outlineDocument } from "@/lib/connectors/openapi/outline";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { refuseIfManaged } from "@/lib/core/managed";
import { CredentialMask } from "@/lib/masking/credential-mask";
import { termsOf } from "./accounts/store";
import { withKeptValues } from "./kept-settings";
import { openSettings } from "./source-settings";

/** New settings, a saved source's, or an edit of those in which null keeps a stored value. */
const candidate = z.object({
  id: z.string().regex(/^\w*$/, "is not a source's id").optional(),
  settings: z.unknown().optional(),
  resend: z.boolean().default(false),
});

export type ConnectionReport = { fault: string } | { fault: null; tools: number; warnings: string[] };

/** Connects, lists, diagnoses and closes, on a connection of its own. It saves nothing and calls no tool. */
export async function testConnection(
  context: Context,
  actor: Actor,
  input: unknown,
): Promise<ConnectionReport> {
  const settings = await settingsToTest(context, actor, input);
  const credentials = new CredentialMask(credentialsIn(settings));
  let connection: Connection | undefined;
  try {
    connection = await connect(settings, {
      clock: context.clock,
      limits: () => context.limits,
      unwanted: context.stopping,
      account: await savedAccountFor(context, input, settings),
      onCredential: (secret) => credentials.add(secret),
      onOffersChanged() {},
      onEnded() {},
    });
    const tools = (await connection.list()).filter(
      ({ kind, withheld }) => kind === "tool" && !withheld,
    ).length;
    return { fault: null, tools, warnings: credentials.hideIn((await connection.diagnose?.()) ?? []) };
  } catch (error) {
    return { fault: faultOf(error).message };
  } finally {
    await connection?.close();
  }
}

/** What an OpenAPI document holds, for the form that picks from it. */
export async function readApiDocument(
  context: Context,
  actor: Actor,
  input: unknown,
): Promise<DocumentOutline> {
  const settings = await settingsToTest(context, actor, input);
  if (settings.kind !== "openapi")
    throw new GatehouseError("INVALID_REQUEST", "settings.kind: must be openapi");
  try {
    const outline = await outlineDocument(settings, { clock: context.clock, limits: () => context.limits });
    return new CredentialMask(credentialsIn(settings)).hideIn(outline);
  } catch (error) {
    throw new GatehouseError("INVALID_REQUEST", faultOf(error).message);
  }
}

/** A saved source's own account, unless the settings under test would take its tokens elsewhere. */
async function savedAccountFor(context: Context, input: unknown, settings: SourceSettings) {
  const { id } = parseInput(candidate, input);
  const source = (await context.snapshots.confirmed()).sources.find((source) => source.id === id);
  const hasSameTerms = source && termsOf(openSettings(context.keys, source)) === termsOf(settings);
  return hasSameTerms ? context.sources.ownAccountOf(source.id) : undefined;
}

async function settingsToTest(context: Context, actor: Actor, input: unknown): Promise<SourceSettings> {
  authorize(actor, "manage the catalog");
  const { id, settings, resend } = parseInput(candidate, input);
  if (id === undefined)
    return parseInput(z.object({ settings: sourceSettingsSchema }), { settings }).settings;

  const source = await context.db.source.findUnique({ where: { id } });
  if (!source) throw notFound("source");
  // An edit that could not be saved must not carry the file's credentials anywhere either.
  if (settings) refuseIfManaged(actor, source.managed, `The source ${source.name}`);
  const stored = openSettings(context.keys, source);
  return settings ? withKeptValues(stored, settings, resend) : stored;
}
