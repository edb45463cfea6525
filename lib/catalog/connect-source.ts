import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/input";
import { applyChange } from "@/lib/records/change";
import { withKeptValues } from "./kept-settings";
import { addSource, editableSource, type NewSource, updateSource } from "./manage-sources";
import { openSettings } from "./source-settings";

export interface SourceCheck {
  id: string;
  /** Why it could not be reached. Null if it answered. */
  fault: string | null;
  /** Set if an admin has to connect an account before it can be used. */
  awaitsAccount?: true;
}

const sourceId = z.object({ id: z.string() });
const sourceEdit = sourceId
  .extend({ settings: z.unknown().optional(), resend: z.boolean().default(false) })
  .loose();

/** A source that cannot be reached is still added, so that its settings can be put right. */
export async function addAndConnect(context: Context, actor: Actor, input: unknown): Promise<SourceCheck> {
  const added = await applyChange(context, actor, (change) => addSource(change, input as NewSource));
  return checkSource(context, actor, added);
}

/** In `settings`, null keeps a stored value. */
export async function editAndConnect(context: Context, actor: Actor, input: unknown): Promise<SourceCheck> {
  authorize(actor, "manage the catalog");
  const { settings: edit, resend, ...fields } = parseInput(sourceEdit, input);
  await applyChange(context, actor, async (change) => {
    const stored = openSettings(context.keys, await editableSource(change, fields.id));
    await updateSource(change, {
      ...fields,
      settings: edit ? withKeptValues(stored, edit, resend) : undefined,
    });
  });
  return checkSource(context, actor, fields);
}

/** Connects if need be, and compares what the source offers with its pins. */
export async function checkSource(context: Context, actor: Actor, input: unknown): Promise<SourceCheck> {
  authorize(actor, "manage the catalog");
  const { id } = parseInput(sourceId, input);
  const fault = await context.sources.checkNow(id);
  return {
    id,
    fault: fault?.message ?? null,
    ...(context.sources.awaitsAccount(id) && { awaitsAccount: true }),
  };
}
