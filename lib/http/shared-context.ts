import type { Context } from "@/lib/context";

// Next loads its own copy of every module, so the one context is handed over through the global object.
const CONTEXT = Symbol.for("gatehouse.context");
const shared = globalThis as { [CONTEXT]?: Context };

export function shareContext(context: Context): void {
  shared[CONTEXT] = context;
}

export function getContext(): Context {
  const context = shared[CONTEXT];
  if (!context) throw new Error("Gatehouse has to be started with `gatehouse start`, not by Next alone.");
  return context;
}
