import type { Offer } from "@/lib/connectors/connector";
import { envelope, PROTOCOL_META, routingHeaders } from "@/lib/connectors/mcp/modern";
import { stringifyJson } from "@/lib/json/stringify";
import type { Json, JsonObject } from "@/lib/json/value";
import { objectOr } from "@/lib/json/value";
import { type Frame, framesOf, request } from "./http";
import type { GateAddress } from "./settings";

const HEADER_MISMATCH = -32020;

/** The revision that a modern message names. Undefined for a legacy one. */
export function claimedVersion(message: JsonObject): Json | undefined {
  return objectOr(objectOr(message.params)._meta)[`${PROTOCOL_META}protocolVersion`];
}

/** The HTTP side of a modern client, which repeats parts of each message in headers. */
export class ModernRequests {
  readonly #gate: GateAddress;
  readonly #tools = new Map<Json | undefined, Offer>();

  constructor(gate: GateAddress) {
    this.#gate = gate;
  }

  async *send(frame: Frame, signal: AbortSignal): AsyncGenerator<Frame> {
    for await (const reply of this.#post(frame, signal)) {
      // The tool's schema asks for arguments as headers. The call has not run.
      if (frame.message.method === "tools/call" && objectOr(reply.message.error).code === HEADER_MISMATCH) {
        await this.#learnSchemas();
        return yield* this.#post(frame, signal);
      }
      yield reply;
    }
  }

  async *#post({ text, message }: Frame, signal?: AbortSignal): AsyncGenerator<Frame> {
    const params = objectOr(message.params);
    const offer = message.method === "tools/call" ? this.#tools.get(params.name) : undefined;
    const headers = {
      ...routingHeaders(
        String(message.method),
        params,
        offer && { offer, arguments: objectOr(params.arguments) },
      ),
      "mcp-protocol-version": String(claimedVersion(message)),
    };
    yield* framesOf(this.#gate, await request(this.#gate, { body: text, headers, signal }));
  }

  async #learnSchemas(cursor: Json = ""): Promise<void> {
    const message = { jsonrpc: "2.0", id: 0, method: "tools/list", params: { cursor, _meta: envelope() } };
    for await (const reply of this.#post({ text: stringifyJson(message), message })) {
      const { tools, nextCursor } = objectOr(reply.message.result);
      for (const definition of Array.isArray(tools) ? tools.map(objectOr) : []) {
        this.#tools.set(definition.name, { kind: "tool", name: String(definition.name), definition });
      }
      if (nextCursor) await this.#learnSchemas(nextCursor);
    }
  }
}
