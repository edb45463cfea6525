import type { Effect } from "@/lib/db/generated/enums";

export function strictestEffect(effects: Effect[]): Effect {
  if (effects.includes("destructive")) return "destructive";
  return effects.includes("write") ? "write" : "read";
}
