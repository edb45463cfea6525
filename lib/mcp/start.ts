import { INTERNAL_ERROR } from "@modelcontextprotocol/server";
import type { Context } from "@/lib/context";
import { repeat, SECOND } from "@/lib/core/clock";
import { announceChanges, tendListeners } from "./changes";
import type { Letter } from "./mail";
import { cancelRequest, setLogLevel } from "./notices";
import { takeAnswer } from "./questions-legacy";
import { takeForwarded } from "./resume";

const TEND_EVERY = SECOND / 4;

const STOPPED = {
  code: INTERNAL_ERROR,
  message: "GATE_UNAVAILABLE: The gate stopped. The call may have run.",
};

/** Starts the adapter's work between requests. Returns a function that stops it. */
export function startMcp(context: Context): () => Promise<void> {
  const { mcp, clock, signals, snapshots, stopping } = context;
  mcp.mail.onLetter = (letter) => takeLetter(context, letter);
  signals.on("mcp", (detail) => mcp.mail.receive(detail));
  snapshots.onChange((snapshot) => announceChanges(context, snapshot));
  snapshots.onChange(({ tools }) => void mcp.definitions.prepare(tools));
  void mcp.definitions.prepare(snapshots.latest.tools);

  stopping.addEventListener("abort", () => {
    tendListeners(context);
    for (const { call } of mcp.parked.values()) call.cancel();
  });
  const stopTending = repeat(clock, TEND_EVERY, async () => {
    const now = clock.now();
    for (const exchange of mcp.exchanges.members) exchange.tend(now);
    tendListeners(context);
  });

  return async () => {
    await stopTending();
    for (const question of mcp.questions.values()) question.settle();
    for (const exchange of mcp.exchanges.members) exchange.fail(STOPPED);
    await mcp.mail.flush();
  };
}

function takeLetter(context: Context, letter: Letter): void {
  switch (letter.kind) {
    case "cancel":
      cancelRequest(context, letter);
      break;
    case "answer":
      takeAnswer(context, letter);
      break;
    case "log level":
      setLogLevel(context, letter);
      break;
    case "resume":
      takeForwarded(context, letter);
      break;
    case "link":
      context.mcp.links.get(letter.link)?.(letter.event);
  }
}
