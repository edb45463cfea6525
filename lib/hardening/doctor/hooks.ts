import { stat } from "node:fs/promises";
import { split } from "shlex";
import { HOOK_EVENTS, type HookEvent, isGatehouseHandler } from "@/lib/hooks/host-settings";
import type { HookFiles } from "../hook-files";
import { type Finding, hole, note, RUN_INSTALL } from "./finding";
import { at, type Found, type Layers, listAt } from "./layers";

type Handler = Record<string, unknown> & { matcher: unknown };

const UNSEEN: Record<HookEvent, string> = {
  PreToolUse: "tool calls run unjudged",
  PostToolUse: "results reach the model uninspected",
  PostToolUseFailure: "the output of failed calls is not inspected",
  UserPromptSubmit: "prompts are not inspected",
};

export function ourHandlers(layers: Layers, events: readonly HookEvent[] = HOOK_EVENTS): Found<Handler>[] {
  return events
    .flatMap((event) => layers.items(`hooks.${event}`))
    .flatMap((group) =>
      listAt(group.value, "hooks").map((handler) => ({
        ...group,
        value: { ...Object(handler), matcher: at(group.value, "matcher") },
      })),
    )
    .filter(({ value }) => isGatehouseHandler(value));
}

/** The gate, the files and the deadline that a handler names. */
export function readHandler({ command, url, headers }: Handler) {
  const words = wordsOf(String(command ?? ""));
  const after = (word: string, step = 1) =>
    words.includes(word) ? words[words.indexOf(word) + step] : undefined;
  const gate = String(url ?? after("--url"));
  const deadline = Object.entries(Object(headers)).find(([name]) => /deadline/i.test(name))?.[1];
  return {
    gate: URL.canParse(gate) ? new URL(gate).origin : undefined,
    script: after("claude-code", -1),
    tokenFile: after("--token-file"),
    deadline: Number(deadline ?? after("--deadline")),
  };
}

function wordsOf(line: string): string[] {
  try {
    return split(line);
  } catch {
    return [];
  }
}

export function checkHooks(layers: Layers): Finding[] {
  const all = ourHandlers(layers);
  if (all.length === 0)
    return [
      hole("hooks-missing", undefined, "No hook sends Claude Code's tool calls to the gate.", RUN_INSTALL),
    ];

  // Only managed settings can switch off managed hooks.
  const isManaged = all.some(({ scope }) => scope === "managed");
  const disabled = (isManaged ? layers.only("managed") : layers).value("disableAllHooks");
  if (disabled?.value === true)
    return [
      hole(
        "hooks-disabled",
        disabled.file,
        "disableAllHooks is true, so the gate sees nothing.",
        "Remove it.",
      ),
    ];

  const running = layers.under("allowManagedHooksOnly");
  if (running !== layers && !isManaged) {
    const problem = "allowManagedHooksOnly is true and the gate's hooks are not managed, so they never run.";
    const fix = "Add the managed settings that the console offers on the agent's page.";
    return [hole("hooks-disabled", running.value("allowManagedHooksOnly")?.file, problem, fix)];
  }
  return HOOK_EVENTS.flatMap((event) => checkEvent(event, ourHandlers(running, [event])));
}

function checkEvent(event: HookEvent, handlers: Found<Handler>[]): Finding[] {
  const whole = handlers.filter(({ value }) => seesEverything(value));
  const [first] = whole;
  if (!first) {
    const cause =
      handlers.length > 0 ? `The ${event} hook is narrowed, so some` : `There is no ${event} hook, so`;
    return [hole("hooks-missing", handlers[0]?.file, `${cause} ${UNSEEN[event]}.`, RUN_INSTALL)];
  }
  const findings: Finding[] = [];
  if (whole.every(({ value }) => whyFailsOpen(value))) {
    const problem = `The ${event} hook fails open: ${whyFailsOpen(first.value)}.`;
    findings.push(hole("hook-fails-open", first.file, problem, RUN_INSTALL));
  }
  const other = whole.find(
    ({ value }) => (value.command ?? value.url) !== (first.value.command ?? first.value.url),
  );
  if (other && event === "PreToolUse") {
    const problem = `This file and ${first.file} have different hooks, so each call is judged twice.`;
    findings.push(note("hooks-doubled", other.file, problem, "Uninstall one, or install both again."));
  }
  return findings;
}

function seesEverything(handler: Handler): boolean {
  return ["", "*", ".*"].includes(String(handler.matcher ?? "")) && !handler.if && !handler.once;
}

function whyFailsOpen(handler: Handler): string | undefined {
  if (handler.async || handler.asyncRewake)
    return "it runs in the background, and nothing waits for its answer";
  const ending = /\|\|\s*(.*?)\s*$/.exec(String(handler.command))?.[1];
  if (ending !== undefined && ending !== "exit 2") return "its command turns a refusal into a success";
  if (handler.onFailure === "block") return undefined;
  if (ending === undefined) return 'without onFailure: "block", a call goes ahead when the hook cannot run';
  if (Number(handler.timeout) <= readHandler(handler).deadline) return "its timeout ends before its deadline";
  return undefined;
}

/** What the hooks need on this machine. */
export async function checkHookFiles(layers: Layers, hookFiles: HookFiles): Promise<Finding[]> {
  const handlers = ourHandlers(layers).map(({ value }) => readHandler(value));
  const tokenFiles = handlers.map(({ tokenFile }) => tokenFile);
  const findings: Finding[] = [];
  for (const path of new Set([...handlers.map(({ script }) => script), ...tokenFiles])) {
    // Only the shell knows what a variable or a relative path stands for.
    if (!path || !/^~?\//.test(path)) continue;
    const file = hookFiles.expand(path);
    const found = await stat(file).catch(() => undefined);
    if (!found) {
      findings.push(hole("hook-broken", file, "The hook needs this file, and it is missing.", RUN_INSTALL));
    } else if (tokenFiles.includes(path) && found.mode & 0o077) {
      const problem = "Other users of this machine may read or replace the token.";
      findings.push(hole("token-readable", file, problem, "Give it mode 600 with chmod."));
    }
  }
  return findings;
}
