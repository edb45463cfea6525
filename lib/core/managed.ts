import type { Actor } from "./actor";
import { GatehouseError } from "./errors";

/** An edit to what the configuration file declares would be undone at the next start, so it is refused. */
export function refuseIfManaged(actor: Actor, managed: boolean, what: string): void {
  if (managed && actor.via !== "file") {
    throw new GatehouseError("CONFLICT", `${what} is managed in the configuration file. Change it there.`);
  }
}
