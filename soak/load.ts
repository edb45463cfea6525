import { setTimeout as sleep } from "node:timers/promises";
import type { Cluster } from "./cluster";
import { type Answer, call, send, toAnswer } from "./http";
import { emailOf, type Interface, type Job, jobAt } from "./jobs";

const CALLERS = 32;
const PAUSE_AFTER_SILENCE_MS = 50;

/** One call as its sender saw it. Without an `answer`, it may or may not have run. */
export interface Sent {
  job: Job;
  /** The upstream's own name for it. */
  tool: string;
  arguments: object;
  answer?: Answer;
  wasApproved?: boolean;
}

/** Callers who each play one job after another through nginx, and keep account of what they were told. */
export class Load {
  readonly sent: Sent[] = [];
  answered = 0;
  readonly #cluster: Cluster;
  readonly #seed: number;
  #jobs = 0;
  #isStopping = false;
  #callers: Promise<unknown> | undefined;

  constructor(cluster: Cluster, seed: number) {
    this.#cluster = cluster;
    this.#seed = seed;
  }

  start(): void {
    const playInTurn = async () => {
      while (!this.#isStopping) await this.#play(jobAt(this.#seed, this.#jobs++));
    };
    this.#callers = Promise.all(Array.from({ length: CALLERS }, playInTurn));
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    await this.#callers;
  }

  #play(job: Job): Promise<unknown> {
    switch (job.kind) {
      case "leak":
        return this.#tryToLeak(job);
      case "approved":
      case "rejected":
        return this.#askAndDecide(job);
      default:
        return this.#call(job, `inside__${job.kind === "forbidden" ? "secret" : job.kind}`);
    }
  }

  /** Whichever replica serves the post has to know what another one served. */
  async #tryToLeak(job: Job): Promise<void> {
    const { nginx, tokens } = this.#cluster;
    const { token } =
      (await send(`${nginx.url}/api/v1/runs`, { token: tokens.worker, body: { subject: "soak" } })) ?? {};
    if (!token) return;
    const read = await this.#call(job, "inside__customer", { token });
    if (read.answer?.status === "done")
      await this.#call(job, "outside__post", { token, text: emailOf(job.n) });
  }

  async #askAndDecide(job: Job): Promise<void> {
    const { nginx, tokens } = this.#cluster;
    const sent = await this.#call(job, "inside__drop", { via: "rest" });
    const { id, approvalId, status } = sent.answer ?? {};
    if (status !== "pending") return;

    sent.wasApproved = job.kind === "approved";
    const body = { decision: sent.wasApproved ? "approve" : "reject" };
    const decide = () =>
      send(`${nginx.url}/api/v1/admin/approvals/${approvalId}/decision`, { token: tokens.admin, body });
    const collect = () => send(`${nginx.url}/api/v1/calls/${id}?waitSeconds=5`, { token: tokens.worker });

    // Two replicas race for the decision, and a third may be asked for the result meanwhile.
    const deciding = Promise.all([untilAnswered(decide), untilAnswered(decide)]);
    while (sent.answer?.status === "pending") sent.answer = toAnswer(await untilAnswered(collect));
    await deciding;
  }

  async #call(job: Job, tool: string, options: { token?: string; via?: Interface; text?: string } = {}) {
    const { nginx, tokens } = this.#cluster;
    const { token = tokens.worker, via = job.via, text } = options;
    const sent: Sent = {
      job,
      tool: tool.replace(/^\w+__/, ""),
      arguments: { n: job.n, ...(text && { text }) },
    };
    this.sent.push(sent);
    sent.answer = await call(nginx.url, token, tool, sent.arguments, via);
    if (sent.answer) this.answered++;
    if (!sent.answer || sent.answer.status === "failed") await sleep(PAUSE_AFTER_SILENCE_MS);
    return sent;
  }
}

async function untilAnswered<Reply>(attempt: () => Promise<Reply | undefined>): Promise<Reply> {
  for (;;) {
    const reply = await attempt();
    if (reply) return reply;
    await sleep(PAUSE_AFTER_SILENCE_MS);
  }
}
