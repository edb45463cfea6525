import { pauseOver } from "@/lib/approvals/pause";
import type { CallerChannel, Questions } from "@/lib/connectors/connector";
import type { CallRequest, HeldState } from "@/lib/gate/call";
import { isUsable } from "@/lib/gate/list-tools";
import { WAIT_TOOL } from "@/lib/gate/wait-tool";
import type { Json, JsonObject } from "@/lib/json/value";
import { objectOr } from "@/lib/json/value";
import { Cancellation } from "./cancellation";
import { severityOf } from "./client";
import type { Exchange, Work } from "./exchange";
import { Progress } from "./progress";
import { StreamedQuestions } from "./questions-legacy";
import { ParkedQuestions } from "./questions-modern";
import { describeWait, WAITING } from "./waiting";

export type Target = Required<Pick<CallRequest, "kind" | "tool" | "arguments">>;

/** Sends a call's outcome in whichever exchange the client is waiting. */
export type Respond = (exchange: Exchange) => void;

/**
 * A call that is with the gate, and its way back to the client. It outlives its first exchange if a modern client
 * is asked a question, since the answer comes in a new request.
 */
export class OpenCall implements Work {
  readonly channel: CallerChannel;
  readonly #target: Target;
  #exchange: Exchange;
  readonly #cancellation = new Cancellation();
  #questions: StreamedQuestions | ParkedQuestions | undefined;
  readonly #progress = new Progress((report) => this.#reportProgress(report));
  /** What is being put into words for a report of waiting. Any later news overtakes it. */
  #latestNews: HeldState | undefined;
  #sourceHasSpoken = false;
  #ended = false;

  constructor(exchange: Exchange, target: Target) {
    this.#target = target;
    this.#exchange = exchange;
    exchange.work = this;
    const { capabilities, logSeverity, era } = exchange.client;
    this.channel = {
      signal: this.#cancellation,
      capabilities,
      onProgress: (progress) => this.#relayProgress(progress),
      onLog: logSeverity === undefined ? undefined : (message) => this.#relayLog(message),
      ask: era === "modern" || exchange.outlet.canStream ? (questions) => this.#ask(questions) : undefined,
    };
  }

  get exchange(): Exchange {
    return this.#exchange;
  }

  continueIn(exchange: Exchange): void {
    this.#exchange = exchange;
    exchange.work = this;
  }

  onWaiting(held: HeldState): void {
    if (this.#progressToken === null || (this.#sourceHasSpoken && held.status !== "pending")) return;
    this.#sourceHasSpoken = false;
    this.#latestNews = held;
    describeWait(this.#exchange.context, held)
      .catch(() => WAITING)
      .then((message) => held === this.#latestNews && this.#progress.wait(message));
  }

  onSilence(): void {
    this.#progress.repeat();
  }

  cancel(): void {
    this.#ended = true;
    this.#cancellation.cancel();
    this.#questions?.withdraw();
  }

  /** `isOver` is false if the client stops waiting for a call that goes on. */
  end(respond: Respond, isOver: boolean): void {
    this.#ended = true;
    if (this.#questions) this.#questions.end(respond, isOver);
    else respond(this.#exchange);
  }

  #stopWaiting(): void {
    this.#sourceHasSpoken = true;
    this.#latestNews = undefined;
    this.#progress.stopWaiting();
  }

  #relayProgress(report: JsonObject): void {
    this.#stopWaiting();
    this.#progress.relay(report);
  }

  get #progressToken(): Json {
    return objectOr(this.#exchange.request.params._meta).progressToken ?? null;
  }

  #reportProgress(report: JsonObject): void {
    const progressToken = this.#progressToken;
    if (progressToken !== null) this.#exchange.notify("notifications/progress", { ...report, progressToken });
  }

  #relayLog(message: JsonObject): void {
    const wanted = this.#exchange.client.logSeverity;
    const severity = severityOf(message.level);
    if (wanted === undefined || severity === undefined || severity < wanted) return;
    this.#exchange.notify("notifications/message", message);
  }

  async #ask(questions: Questions): Promise<JsonObject> {
    if (this.#ended) throw new Error("The caller is no longer waiting");
    this.#stopWaiting();
    this.#questions ??=
      this.#exchange.client.era === "modern"
        ? new ParkedQuestions(this)
        : new StreamedQuestions(this.#exchange);
    const answers = await this.#questions.ask(questions);
    if (!(await this.#isStillAllowed())) throw new Error("The caller may no longer make this call");
    return answers;
  }

  /** A source usually acts only once it has its answers, which may be minutes after the call was judged. */
  async #isStillAllowed(): Promise<boolean> {
    const { context, caller } = this.#exchange;
    const { agents, toolsByName, pauses } = await context.snapshots.confirmed();
    const agent = agents.get(caller.agent.id);
    if (agent?.status !== "active") return false;
    const tool = toolsByName[this.#target.kind].get(this.#target.tool);
    if (pauseOver(pauses, tool?.sourceId)) return false;
    return tool ? isUsable(tool, agent) : this.#target.tool === WAIT_TOOL;
  }
}
