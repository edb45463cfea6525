import { startRun } from "@/lib/agents/runs";
import type { Context } from "@/lib/context";
import { SECOND } from "@/lib/core/clock";
import { openDueDrill } from "@/lib/drills/open-drill";
import { authenticate, type Caller } from "@/lib/gate/authenticate";
import type { Outcome } from "@/lib/gate/call";
import { callTool } from "@/lib/gate/call-tool";
import { collectCall } from "@/lib/gate/collect";
import type { JsonObject } from "@/lib/json/value";
import type { Cast } from "./cast";
import type { Dice } from "./dice";
import type { PastClock } from "./past-clock";

/** A held call, and what a person who reads it would say against it. */
export interface Waiting {
  caller: Caller;
  objection: string | undefined;
}

export type Call = (tool: string, args: JsonObject, objection?: string) => Promise<Outcome>;

/** Where the history is played. Every call goes through the gate's own functions, to the company's real systems. */
export class Stage {
  readonly context: Context;
  readonly clock: PastClock;
  readonly dice: Dice;
  readonly cast: Cast;
  /** By the id of the call. */
  readonly waiting = new Map<string, Waiting>();
  /** The last order that was taken for each kind of refund. */
  readonly lastOrders = new Map<string, number>();
  #turn = 0;

  constructor(context: Context, clock: PastClock, dice: Dice, cast: Cast) {
    this.context = context;
    this.clock = clock;
    this.dice = dice;
    this.cast = cast;
  }

  /** A number that no other errand has, so that none works on another's rows. */
  nextTurn(): number {
    return this.#turn++;
  }

  /** Starts a run, and returns the function that makes its calls. */
  async run(agent: { token: string }, subject: string): Promise<Call> {
    const { context } = this;
    const { token } = await startRun(context, await authenticate(context, agent.token), { subject });
    return async (tool, args, objection) => {
      this.clock.skip(this.dice.between(2, 9) * SECOND);
      const caller = await authenticate(context, token);
      const outcome = await callTool(context, caller, {
        entry: "rest",
        tool,
        arguments: args,
        waitSeconds: 0,
      });
      if (outcome.status === "pending") {
        this.waiting.set(outcome.id, { caller, objection });
        await openDueDrill(context, this.dice.random);
      }
      return outcome;
    };
  }

  /** The agent hears how its request ended, which it waits for if the call now runs. */
  async collect(callId: string): Promise<void> {
    const caller = this.waiting.get(callId)?.caller;
    this.waiting.delete(callId);
    if (caller) await collectCall(this.context, caller, callId, { waitSeconds: 0 });
    await this.context.inFlight.idle();
  }
}
