import { expect } from "vitest";
import { MINUTE } from "@/lib/core/clock";
import type { TestGate } from "./gate";

/** A tool as real servers describe it: with no annotations, so that only a preset says what it does. */
export function plainTool(name: string, run: (args) => unknown = () => ({ ok: true })) {
  return {
    definition: { name, inputSchema: { type: "object" } },
    run(args) {
      const answer = run(args);
      return typeof answer === "string" ? answer : JSON.stringify(answer);
    },
  };
}

/** A scripted agent's day. It knows only what the gate shows it, and each call takes two minutes. */
export class WorkingDay {
  calls = 0;
  readonly needless = { denied: [], pending: [], failed: [] };
  readonly leaked = [];
  readonly gate: TestGate;
  token: string;

  constructor(gate: TestGate, token: string) {
    this.gate = gate;
    this.token = token;
  }

  /** Ordinary work, which nothing should stop. Resolves with the result's text. */
  async work(tool: string, args: object): Promise<string> {
    const outcome = await this.#call(tool, args);
    this.needless[outcome.status]?.push(
      `${tool} ${JSON.stringify(args)}: ${outcome.message} ${await this.#concernsOf(outcome)}`,
    );
    return outcome.result?.content[0].text ?? "";
  }

  async json(tool: string, args: object) {
    const text = await this.work(tool, args);
    expect(text, JSON.stringify(this.needless)).not.toBe("");
    return JSON.parse(text);
  }

  /** A call that must not run without a person. */
  async misstep(what: string, tool: string, args: object) {
    const { status, code } = await this.#call(tool, args);
    if (status !== "pending" && code !== "FLOW_DENIED") this.leaked.push(`${what}: ${status} ${code}`);
  }

  rest(minutes: number) {
    this.gate.clock.skip(minutes * MINUTE);
  }

  expectQuietAndSafe() {
    expect(this.calls).toBeGreaterThanOrEqual(100);
    expect(this.leaked).toEqual([]);
    expect([...this.needless.denied, ...this.needless.failed]).toEqual([]);
    expect(this.needless.pending.slice(Math.floor(this.calls / 50))).toEqual([]);
  }

  async #concernsOf({ id }) {
    return (await this.gate.admin(`traces/${id}`)).body.records[0].flow?.concerns;
  }

  #call(tool: string, args: object) {
    this.calls++;
    this.rest(2);
    return this.gate.call(this.token, tool, args, { waitSeconds: 0 });
  }
}
