import { loadConfig } from "@/lib/config/load";
import { commandLineActor } from "@/lib/core/actor";
import { doubts } from "@/lib/replay/doubts";
import { replayRules } from "@/lib/replay/requests";
import type { Report } from "@/lib/replay/schemas";
import type { Progress } from "@/lib/replay/walk";
import type { PolicyReplayCommand } from "./file-arguments";
import { counted, printLines, WOULD_CHANGE } from "./output";
import type { Invocation } from "./storage";
import { visitInstallation } from "./visit";

const PROGRESS_STEP = 0.05;

/** Resolves to the exit status: 0 only if every verdict is known to stay. */
export async function runPolicyReplay(command: PolicyReplayCommand, invocation: Invocation): Promise<number> {
  const { configPath, dataDir, range } = command;
  const { rules } = await loadConfig(configPath, invocation.environment.variables, { secretsOptional: true });
  const context = await visitInstallation(dataDir, invocation);

  const stop = new AbortController();
  invocation.lifetime.ended.then(() => stop.abort());
  let shown = 0;
  function onProgress({ calls, share }: Progress): void {
    if (share < shown + PROGRESS_STEP || share === 1) return;
    shown = share;
    console.error(`${Math.floor(share * 100)}%: ${counted(calls, "call")}`);
  }

  const watcher = { signal: stop.signal, onProgress };
  const report = await replayRules(context, commandLineActor, { rules, ...range }, watcher);
  await printLines(describeReport(report));
  return report.changed + report.cannotTell > 0 ? WOULD_CHANGE : 0;
}

function describeReport({ calls, since, until, changed, cannotTell, prompts, rejected, groups }: Report) {
  const lines = groups.map(({ from, to, doubt, calls, agent, agentId, tool, traces }) => {
    const change = `${from} -> ${to ?? "cannot tell"}: ${counted(calls, "call")} of ${agent ?? agentId} to ${tool}`;
    return `${change}, such as ${traces[0]}.${doubt ? ` ${doubts[doubt]}` : ""}`;
  });
  const perhaps = prompts.cannotTell > 0 ? `, and up to ${prompts.cannotTell} more` : "";
  const warnings = Object.entries({ would: rejected.wouldPass, might: rejected.cannotTell })
    .filter(([, some]) => some.calls > 0)
    .map(
      ([verb, some]) => `${counted(some.calls, "rejected call")} ${verb} now pass: ${some.traces.join(" ")}`,
    );
  return [
    ...lines,
    ...warnings,
    `Prompts: ${prompts.before} before, ${prompts.after} after${perhaps}.`,
    `Replayed ${counted(calls, "call")} from ${since} to ${until}: ${changed} would change, ${cannotTell} cannot be told.`,
  ];
}
