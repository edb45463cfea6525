import type { Outcome } from "@/lib/gate/call";

const WAIT_SECONDS = 30;

export type Row = Record<string, string | number>;

export interface RunToken {
  token: string;
  expiresAt: string;
}

/** The gate will not serve the agent, or a source has failed. The errand is tried again later. */
export class Interruption extends Error {
  override readonly name = "Interruption";
}

/** An ordinary client of the gate's REST endpoint, with nothing but an agent's or a run's token. */
export class Agent {
  readonly #gateUrl: string;
  readonly #token: string;
  readonly #signal: AbortSignal;

  constructor(gateUrl: string, token: string, signal: AbortSignal) {
    this.#gateUrl = gateUrl;
    this.#token = token;
    this.#signal = signal;
  }

  /** What one run reads is not held against another. */
  startRun(subject: string): Promise<RunToken> {
    return this.#request("runs", { subject });
  }

  /** Resolves with the final outcome, however long a person takes. */
  async call(tool: string, args: object): Promise<Outcome> {
    let outcome = await this.#request("calls", { tool, arguments: args, waitSeconds: 0 });
    while (outcome.status === "pending") {
      outcome = await this.#request(`calls/${outcome.id}?waitSeconds=${WAIT_SECONDS}`);
    }
    if (outcome.code === "AGENT_PAUSED") throw new Interruption();
    return outcome;
  }

  async rows(sql: string): Promise<Row[]> {
    return ((await this.#resultOf("crm__query", { sql })).structuredContent as { rows: Row[] }).rows;
  }

  async read(path: string): Promise<string> {
    return ((await this.#resultOf("docs__read", { path })).content as [{ text: string }])[0].text;
  }

  /** Tells the team how a request ended, if it ran or a person turned it down. */
  async report({ status, message }: Outcome, news: { done: string; rejected: string }): Promise<void> {
    if (status !== "done" && status !== "rejected") return;
    const reason = status === "rejected" && /Their reason: (.*)/s.exec(message ?? "")?.[1];
    await this.call("team-chat__post", {
      text: news[status] + (reason ? ` The reason given: ${reason}` : ""),
    });
  }

  async #resultOf(tool: string, args: object) {
    const { status, result } = await this.call(tool, args);
    if (status !== "done" || !result || result.isError) throw new Interruption();
    return result;
  }

  async #request<Answer = Outcome>(path: string, body?: object): Promise<Answer> {
    try {
      const response = await fetch(`${this.#gateUrl}/api/v1/${path}`, {
        method: body ? "POST" : "GET",
        headers: { authorization: `Bearer ${this.#token}`, "content-type": "application/json" },
        body: JSON.stringify(body),
        signal: this.#signal,
      });
      const answer = (await response.json()) as Answer;
      if (response.ok) return answer;
    } catch {
      // A gate that cannot be reached is the same to the agent as one that turns it away.
    }
    throw new Interruption();
  }
}
