import { stringifyJson } from "@/lib/json/stringify";
import type { ScriptedTool } from "./upstreams/scripted";

const ANNOTATIONS = {
  read: { readOnlyHint: true },
  write: { destructiveHint: false },
  destructive: { destructiveHint: true },
};

/** A tool with one optional argument, `m`. Unless told otherwise, it answers with its arguments as JSON. */
export function tool(
  name: string,
  effect: keyof typeof ANNOTATIONS,
  {
    run = (args) => stringifyJson(args),
    ...definition
  }: { run?: ScriptedTool["run"] } & Record<string, unknown> = {},
): ScriptedTool {
  return {
    definition: {
      name,
      description: `The ${name} tool.`,
      inputSchema: { type: "object", properties: { m: {} } },
      annotations: ANNOTATIONS[effect],
      ...definition,
    },
    run,
  };
}

/** Keeps a tool from answering until the test lets it. */
export function latch() {
  let open: () => void;
  const opened = new Promise<string>((resolve) => {
    open = () => resolve("released");
  });
  return { open, run: () => opened };
}
