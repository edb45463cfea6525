import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { choiceSchema, patternSchema, restoreInSchema } from "../settings";
import { type MaskingList, readMasking, type StoredMasking } from "./store";

export const maskingViewSchema = z.object({
  version: z.int(),
  managed: z.boolean().describe("The configuration file declares these settings."),
  choices: z.array(choiceSchema),
  patterns: z.array(patternSchema),
  dictionaries: z.array(z.object({ name: z.string(), wordCount: z.int() })),
  exceptionCount: z.int(),
  restoreIn: z.array(restoreInSchema),
});

export type MaskingView = z.output<typeof maskingViewSchema>;

/** The lists that are edited one item at a time. */
export type ItemList = Exclude<MaskingList, "exceptions">;

/** What a setting can name. */
export type Names = Record<"sources" | "tools" | "agents" | "customTypes", string[]>;

/** Words and exceptions are only counted, since they are personal values. */
export async function viewMasking({ db, keys }: Context, actor: Actor): Promise<MaskingView> {
  authorize(actor, "see the policy");
  return viewOf(await readMasking(db, keys));
}

/** With the words and exceptions, for whoever may edit them. */
export async function viewMaskingToEdit({ db, keys, snapshots }: Context, actor: Actor) {
  authorize(actor, "manage the policy");
  const stored = await readMasking(db, keys);
  const { patterns, dictionaries } = stored.settings;
  const { tools, models, agents } = await snapshots.confirmed();
  const namesOf = (named: Iterable<{ name: string }>) => Array.from(named, ({ name }) => name).sort();
  const names: Names = {
    sources: [...new Set([...tools.map(({ sourceName }) => sourceName), ...models.providers.keys()])].sort(),
    tools: [
      ...new Set(
        tools
          .filter(({ kind, state }) => kind === "tool" && state !== "missing")
          .map((tool) => tool.exposedName),
      ),
    ].sort(),
    agents: namesOf(agents.values()),
    customTypes: namesOf([...patterns, ...dictionaries]).map((name) => `custom:${name}`),
  };
  return { view: viewOf(stored), settings: stored.settings, names };
}

function viewOf({
  version,
  managed,
  settings: { dictionaries, exceptions, ...plain },
}: StoredMasking): MaskingView {
  return {
    version,
    managed,
    ...plain,
    dictionaries: dictionaries.map(({ name, words }) => ({ name, wordCount: words.length })),
    exceptionCount: exceptions.length,
  };
}
