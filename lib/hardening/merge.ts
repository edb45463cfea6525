import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Path, SettingsText } from "./settings-text";

const path = z.array(z.string()).min(1);

/** What a merge did to a settings file, which is all that it takes to undo it. */
export const editsSchema = z.object({
  /** Objects and lists that did not exist, outermost first. */
  opened: z.array(path),
  set: z.array(z.object({ path, value: z.unknown(), replaced: z.unknown().optional() })),
  listed: z.array(z.object({ path, value: z.unknown() })),
});

export type Edits = z.infer<typeof editsSchema>;

export const NO_EDITS: Edits = { opened: [], set: [], listed: [] };

interface Leaf {
  path: Path;
  value: unknown;
  isListed: boolean;
}

/**
 * Makes `settings` hold all of `wanted`: lists gain what they lack, and single values are replaced. Of the `earlier`
 * edits, those that are no longer wanted are undone, so merging `{}` undoes them all. What a person has changed since
 * is theirs, and is never undone.
 */
export function merge(settings: SettingsText, wanted: object, earlier: Edits): Edits {
  const leaves = leavesOf(wanted, []);
  const isWanted = (edit: Omit<Leaf, "isListed">) => leaves.some((leaf) => isSame(leaf, edit));

  for (const edit of earlier.listed) if (!isWanted(edit)) settings.removeItem(edit.path, edit.value);
  for (const edit of earlier.set) {
    if (isWanted(edit) || !isDeepStrictEqual(settings.get(edit.path), edit.value)) continue;
    if (edit.replaced === undefined) settings.remove(edit.path);
    else settings.set(edit.path, edit.replaced);
  }

  const edits = {
    opened: [...earlier.opened],
    set: earlier.set.filter(isWanted),
    listed: earlier.listed.filter(isWanted),
  };
  for (const leaf of leaves) apply(settings, leaf, edits);

  for (const opened of edits.opened.toReversed()) if (isEmpty(settings.get(opened))) settings.remove(opened);
  return { ...edits, opened: edits.opened.filter((opened) => settings.get(opened) !== undefined) };
}

function apply(settings: SettingsText, leaf: Leaf, edits: Edits): void {
  const { path, value, isListed } = leaf;
  const replaced = settings.get(path);
  if (isListed ? settings.hasItem(path, value) : replaced === value) return;

  for (let depth = 1; depth < path.length; depth++) open(settings, path.slice(0, depth), {}, edits);
  const others = <Edit extends Edits["listed"][number]>(all: Edit[]) =>
    all.filter((edit) => !isSame(leaf, edit));
  if (isListed) {
    open(settings, path, [], edits);
    settings.addItem(path, value);
    edits.listed = [...others(edits.listed), { path, value }];
  } else {
    settings.set(path, value);
    edits.set = [...others(edits.set), { path, value, replaced }];
  }
}

function open(settings: SettingsText, path: Path, empty: object, edits: Edits): void {
  if (settings.get(path) !== undefined) return;
  settings.set(path, empty);
  edits.opened.push(path);
}

function leavesOf(value: unknown, path: Path): Leaf[] {
  if (Array.isArray(value)) return value.map((item) => ({ path, value: item, isListed: true }));
  if (value === undefined) return [];
  if (typeof value !== "object" || value === null) return [{ path, value, isListed: false }];
  return Object.entries(value).flatMap(([name, member]) => leavesOf(member, [...path, name]));
}

function isSame(leaf: Leaf, edit: Omit<Leaf, "isListed">): boolean {
  return isDeepStrictEqual([leaf.path, leaf.value], [edit.path, edit.value]);
}

export function isEmpty(value: unknown): boolean {
  return typeof value === "object" && value !== null && Object.keys(value).length === 0;
}
