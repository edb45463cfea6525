import { digestJson } from "@/lib/json/canonical";
import type { Claims } from "./chain-check";
import type { Checkpoint } from "./checkpoint";
import type { Faults } from "./faults";

/** What the two checkpoints say of each chain that either names. */
export function claimsByChain(latest?: Checkpoint, saved?: Checkpoint): Map<string, Claims> {
  const claims = new Map<string, Claims>(latest?.chains.map((state) => [state.id, { latest: state }]));
  for (const state of saved?.chains ?? []) claims.set(state.id, { ...claims.get(state.id), saved: state });
  return claims;
}

/** A saved checkpoint has to be the latest, or one that led to it. */
export function checkDescent(latest: Checkpoint | undefined, saved: Checkpoint, faults: Faults): void {
  const { number } = saved;
  if (!latest || latest.number < number) {
    faults.say(
      `The saved checkpoint, number ${number}, is newer than any in this log. The log was put back to an earlier state, or this is an earlier copy of it.`,
    );
    return;
  }
  const known = { [latest.number]: digestJson(latest), [latest.number - 1]: latest.previous }[number];
  if (known !== undefined && known !== digestJson(saved)) {
    faults.say(`This log's checkpoint ${number} is not the saved one. Its history was replaced.`);
  }
}
