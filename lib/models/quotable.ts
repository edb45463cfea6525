import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/input";
import { refuseIfManaged } from "@/lib/core/managed";
import type { Keys } from "@/lib/crypto/keys";
import type { Transaction } from "@/lib/db/client";
import type { Change } from "@/lib/records/change";

const texts = (longest: number, most: number) =>
  z
    .array(
      z
        .string()
        .overwrite((text) => text.replaceAll("\r\n", "\n"))
        .trim()
        .min(1, "must not be empty")
        .max(longest),
    )
    .max(most)
    .transform((list) => [...new Set(list)])
    .default([]);

export const quotableSchema = z.strictObject({
  /** Passages of system prompts that a model may repeat word for word. */
  sections: texts(20_000, 200),
  /** The company's own phone numbers, addresses and the like, which are nobody's personal data. */
  contacts: texts(300, 1000),
});

export type Quotable = z.output<typeof quotableSchema>;

export const NOTHING_QUOTABLE: Quotable = { sections: [], contacts: [] };

const BOUND_TO = "quotable texts";

export async function readQuotable(
  db: Transaction,
  keys: Keys,
): Promise<{ lists: Quotable; managed: boolean }> {
  const row = await db.quotable.findFirst();
  if (!row) return { lists: NOTHING_QUOTABLE, managed: false };
  return { lists: JSON.parse(keys.open(BOUND_TO, row.sealedLists)), managed: row.managed };
}

export function getQuotable({ db, keys }: Context, actor: Actor): Promise<Stored> {
  authorize(actor, "see the catalog");
  return readQuotable(db, keys);
}

export async function saveQuotable(change: Change, input: unknown): Promise<void> {
  const { db, context, actor } = change;
  authorize(actor, "manage models");
  const lists = parseInput(quotableSchema, input);
  const stored = await readQuotable(db, context.keys);
  refuseIfManaged(actor, stored.managed, "What is quotable");
  await store(change, stored, { lists, managed: actor.via === "file" });
}

/** A file without the key leaves the console's lists alone, and takes its own away. */
export async function declareQuotable(change: Change, lists: Quotable | undefined): Promise<void> {
  const stored = await readQuotable(change.db, change.context.keys);
  if (lists) await store(change, stored, { lists, managed: true });
  else if (stored.managed) await store(change, stored, { lists: NOTHING_QUOTABLE, managed: false });
}

type Stored = Awaited<ReturnType<typeof readQuotable>>;

async function store({ db, context, record }: Change, before: Stored, after: Stored): Promise<void> {
  if (isDeepStrictEqual(before, after)) return;
  const { lists, managed } = after;
  const data = { sealedLists: context.keys.seal(BOUND_TO, JSON.stringify(lists)), managed };
  await db.quotable.upsert({ where: { id: 1 }, create: data, update: data });
  record({
    kind: "quotable.saved",
    data: { sections: lists.sections.length, contacts: lists.contacts.length },
  });
}
