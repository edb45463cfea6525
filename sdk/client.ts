import { objectOr } from "@/lib/json/value";
import { grantedToolsSchema, runSchema } from "@/lib/wire/calls";
import type { RegisteredTool } from "@/lib/wire/client-calls";
import type { RequestOutcome } from "@/lib/wire/tool-requests";
import { Connection, type ConnectionOptions } from "./connection";
import type { ToolOptions } from "./definition";
import { type CallOptions, type CallResult, callAtGate, follow, requestTool, resultOf } from "./gate-calls";
import type { GatedTool, Run, UseOptions } from "./gated-tool";
import { type LocalTool, localTool } from "./local-tool";
import { Registry } from "./registry";
import type { AsJson } from "./results";
import { withdraw } from "./waiting";

export interface GatehouseOptions extends ConnectionOptions {
  /** The client source that local tools belong to. Defaults to `GATEHOUSE_SOURCE`, and then to the agent's own. */
  source?: string;
}

/** One agent's way through the gate. Making it sends nothing. */
export class Gatehouse {
  readonly #connection: Connection;
  readonly #registry: Registry;

  constructor({ source, ...connection }: GatehouseOptions = {}) {
    this.#connection = new Connection(connection);
    this.#registry = new Registry(this.#connection, source);
  }

  /** Puts a local function behind the gate: each use is judged first, and its result is inspected. */
  tool<Input, Arguments, Result>(
    options: ToolOptions<Input, Arguments, Result>,
  ): LocalTool<Input, AsJson<Result>> {
    return localTool(this.#connection, this.#registry, options);
  }

  /** Registers the local tools now, rather than at their first use. */
  register(): Promise<RegisteredTool[]> {
    return this.#registry.findAll();
  }

  /** Mints a token for one end user. Pass the run to each call that is made for them. */
  async startRun(request: { subject: string; claims?: object }): Promise<Required<Run>> {
    const run = await this.#connection.send("/runs", { body: request, answer: runSchema });
    return { ...run, subject: request.subject };
  }

  /** The gate's own tools that this agent may call, ready for an adapter. */
  async listTools(): Promise<GatedTool<object, string>[]> {
    const { tools } = await this.#connection.send("/tools", { answer: grantedToolsSchema });
    return tools.map(({ name, description, inputSchema }) => ({
      name: String(name),
      description: String(description ?? ""),
      inputSchema: objectOr(inputSchema),
      invoke: async (input, options) => {
        const { callId, text, approvalId } = await this.call(String(name), input, options);
        return { callId, value: text, notices: [], approvalId };
      },
    }));
  }

  /** Has the gate run one of its own tools. A held call that outlasts `waitSeconds` still runs once approved. */
  call(tool: string, args: object = {}, options: CallOptions = {}): Promise<CallResult> {
    return callAtGate(this.#connection.within(options.run), { tool, arguments: args }, options);
  }

  /** Goes on waiting for a `call` that was left pending. */
  async wait(callId: string, options: UseOptions = {}): Promise<CallResult> {
    return resultOf(await follow(this.#connection.within(options.run), callId, options));
  }

  /** Takes back a held call. False if it has already started or ended. */
  async withdraw(callId: string, options: Pick<UseOptions, "run"> = {}): Promise<boolean> {
    return (await withdraw(this.#connection.within(options.run), callId)).status === "cancelled";
  }

  /** Asks for a tool by saying what it should do, and waits if a person has to grant it. */
  requestTool(need: string, options: UseOptions = {}): Promise<RequestOutcome> {
    return requestTool(this.#connection.within(options.run), need, options);
  }
}
