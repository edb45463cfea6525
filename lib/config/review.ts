import type { Context } from "@/lib/context";
import { configFileActor } from "@/lib/core/actor";
import { applyChange, type Change } from "@/lib/records/change";
import { applyWithin } from "./apply";
import { sourcesOf } from "./built-in-sources";
import { compareSetups, type Difference } from "./differences";
import type { LoadedConfig } from "./load";
import { describeFault } from "./mistakes";
import { offlineCatalog } from "./offline-catalog";
import { readSetup } from "./setup";
import { strayNames } from "./stray-names";
import { readOffers } from "./validate";

export interface Review {
  /** In behaviour. */
  differences: Difference[];
  /** What stays, but passes from the console to the file or back. */
  takenOver: string[];
  released: string[];
}

/** Applies the file, and says what that changed. */
export function applyAndReview(context: Context, config: LoadedConfig): Promise<Review> {
  return applyChange(context, configFileActor, (change) => review(change, config));
}

/** Really applies the file and then rolls back, so it cannot disagree with `applyAndReview`. Nothing is recorded. */
export async function previewConfig(context: Context, config: LoadedConfig): Promise<Review> {
  const rollBack = new Error("A preview is never committed");
  let outcome: Review | undefined;
  try {
    return await applyChange<never>(context, configFileActor, async (change) => {
      outcome = await review(change, config);
      throw rollBack;
    });
  } catch (error) {
    if (error === rollBack && outcome) return outcome;
    throw error;
  }
}

/** Names that match no tool, by what the file tells of its sources, or else by what they last offered. */
export async function warningsAbout({ snapshots }: Context, config: LoadedConfig): Promise<string[]> {
  const { offers, unreadable } = await readOffers(config);
  const { tools } = await offlineCatalog(sourcesOf(config), offers);
  const listed = snapshots.latest.tools.filter(({ sourceName }) => !offers.has(sourceName));
  return [...unreadable, ...strayNames(config, [...tools, ...listed])].map((fault) =>
    describeFault(config, fault),
  );
}

async function review(change: Change, config: LoadedConfig): Promise<Review> {
  const read = () => readSetup(change.db, change.context.keys);
  const before = await read();
  await applyWithin(change, config);
  const after = await read();

  const handedOver = (toFile: boolean) =>
    [...before.ownership]
      .filter(([thing, wasManaged]) => wasManaged !== toFile && after.ownership.get(thing) === toFile)
      .map(([thing]) => thing);
  return {
    differences: compareSetups(before.setup, after.setup),
    takenOver: handedOver(true),
    released: handedOver(false),
  };
}
