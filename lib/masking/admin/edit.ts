import { z } from "zod";
import { authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import type { Change } from "@/lib/records/change";
import {
  choiceSchema,
  dictionarySchema,
  maskingSettingsSchema,
  patternSchema,
  restoreInSchema,
} from "../settings";
import { type MaskingList, readMasking, storeMasking } from "./store";

const ITEMS = {
  choices: choiceSchema,
  patterns: patternSchema,
  dictionaries: dictionarySchema,
  restoreIn: restoreInSchema,
};

/** The version that the page showed when the edit began. */
const version = z.coerce.number().int();

const itemEdit = z.strictObject({
  version,
  list: z.enum(Object.keys(ITEMS) as (keyof typeof ITEMS)[]),
  /** Without it, the item is added. */
  position: z.int().min(0).optional(),
  /** Without it, the item at that position is removed. */
  item: z.unknown().optional(),
});

const exceptionsEdit = z.strictObject({
  version,
  list: z.literal("exceptions"),
  values: z.array(z.string()),
});

/** Adds, replaces or removes one item of a list, or replaces the exceptions. */
export async function editMasking(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage the policy");
  const edit = parseInput(z.discriminatedUnion("list", [itemEdit, exceptionsEdit]), input);
  const before = await readMasking(change.db, change.context.keys);
  if (edit.version !== before.version) {
    throw new GatehouseError(
      "CONFLICT",
      "Someone has changed the masking settings since you opened this. Open it again.",
    );
  }

  const items =
    edit.list === "exceptions" ? [...new Set(edit.values)] : withItem(before.settings[edit.list], edit);
  const settings = parseSettings({ ...before.settings, [edit.list]: items }, edit);
  await storeMasking(change, before, { settings, managed: false });
}

function withItem(items: unknown[], { list, position, item }: z.output<typeof itemEdit>): unknown[] {
  if (position === undefined) return [...items, parseInput(ITEMS[list], item)];
  if (position >= items.length) throw notFound("masking setting");
  return item === undefined
    ? items.toSpliced(position, 1)
    : items.with(position, parseInput(ITEMS[list], item));
}

/** An item that is sound in itself may still clash with another. That is said as its form can show it. */
function parseSettings(settings: object, edit: { list: MaskingList }) {
  const { data, error } = maskingSettingsSchema.safeParse(settings);
  if (data) return data;

  const { path: [list, position, field] = [], message } = error.issues[0] ?? {};
  const number = Number(position) + 1;
  let fault = `${String(field ?? list)}: ${message}`;
  if (list === "choices" && edit.list !== list)
    fault = `Change or remove choice ${number} first. After this it ${message}.`;
  if (list === "exceptions" && position !== undefined) fault = `exceptions: number ${number}: ${message}`;
  throw new GatehouseError("INVALID_REQUEST", fault);
}
