import type {
  CallerChannel,
  ColumnOrigins,
  Questions,
  Quotes,
  SourceRefusal,
} from "@/lib/connectors/connector";
import type { Context } from "@/lib/context";
import { Collector } from "@/lib/flow/collector";
import { hideRestored, pseudonymOf } from "@/lib/flow/pseudonyms";
import type { Json, JsonObject } from "@/lib/json/value";
import type { DataType } from "@/lib/masking/data-types";
import { maskParts } from "@/lib/masking/passages";
import { type Defused, defuse, defuseNow } from "@/lib/masking/planted/defuse";
import type { Finding } from "@/lib/masking/planted/finding";
import { type Masked, type MaskOptions, maskResult, maskValue } from "@/lib/masking/result";
import type { InspectionDetails, StoredRead } from "@/lib/records/entry";
import type { SettlingCall } from "./call";

const MOST_FINDINGS = 20;

/** The little of the context that inspection needs, so that policy tests can do without a database. */
export interface Surroundings extends Pick<Context, "keys" | "limits"> {
  clock: Pick<Context["clock"], "now">;
  flow: Pick<Context["flow"], "seed" | "toStore">;
  snapshots: Pick<Context["snapshots"], "latest">;
}

/** What a source knows about where its result came from. */
export interface Provenance {
  origins?: ColumnOrigins;
  quotes?: Quotes;
}

export function inspectorOf(context: Context, call: SettlingCall): Inspector {
  call.inspector ??= new Inspector(context, call);
  return call.inspector;
}

/** Everything that a source says during one call passes through here, on its way to the agent. */
export class Inspector {
  readonly findings: Finding[] = [];
  /** Lines for the agent to read beside the result. */
  readonly notices = new Set<string>();
  /** The type of value for which an admin chose to withhold the whole result. */
  blockedBy: string | undefined;
  readonly #context: Surroundings;
  readonly #call: SettlingCall;
  readonly #collector: Collector;
  readonly #isConfidential: boolean;
  #details: InspectionDetails | undefined;
  #pseudonyms: Record<string, string> | undefined;

  constructor(context: Surroundings, call: SettlingCall) {
    const { zone, content } = call.tool;
    this.#context = context;
    this.#call = call;
    this.#isConfidential = zone !== "external" && content !== "public";
    this.#collector = new Collector(context.flow.seed, this.#isConfidential, content === "code");
  }

  /** For the trace. Undefined if there was nothing to find. */
  get details(): InspectionDetails | undefined {
    return this.#details;
  }

  /** Whether the agent is shown no more than a trace may keep. */
  get masksFully(): boolean {
    const { tool, profile } = this.#call;
    return tool.content === "records" && profile === this.#context.snapshots.latest.masking.full;
  }

  async result(raw: JsonObject, provenance?: Provenance): Promise<JsonObject> {
    const result = provenance?.quotes ? await this.#maskQuotes(provenance.quotes) : raw;
    const defused = this.#noteDefused(await defuse(result, this.#call.tool.content)) as JsonObject;
    const masked = await maskResult(defused, this.#options(provenance?.origins));
    if (this.#collector.hasLongTexts) await this.#collector.takeLongTexts();
    return this.#noteMasked(masked) as JsonObject;
  }

  /** Only its provenance tells what an aliased column or a quoted line holds, so one that the agent may see is masked anew for the trace. */
  async forTrace(raw: JsonObject, shown: JsonObject, provenance?: Provenance): Promise<JsonObject> {
    const { sql } = this.#options(provenance?.origins);
    const { full } = this.#context.snapshots.latest.masking;
    const quotes = provenance?.quotes;
    if (quotes && !this.masksFully) {
      const { result } = await maskParts(quotes.passages, { content: "records", profile: full });
      return this.#hideRestored(quotes.resultWith(result)) as JsonObject;
    }
    if (!sql || this.masksFully) return shown;
    return this.#hideRestored(
      (await maskResult(raw, { content: "records", profile: full, sql })).result,
    ) as JsonObject;
  }

  async refusal({ code, message, data }: SourceRefusal): Promise<SourceRefusal> {
    const said = await this.result(data === undefined ? { message } : { message, data });
    return { ...said, code, message: String(said.message) };
  }

  /** Progress, logs and questions reach the agent before the result, and are inspected as it is. */
  watch(channel: CallerChannel): CallerChannel {
    const { signal, capabilities, onProgress, onLog, ask } = channel;
    if (!onProgress && !onLog && !ask) return channel;
    return {
      signal,
      capabilities,
      onProgress: onProgress && ((progress) => this.#relay(progress, onProgress)),
      onLog: onLog && ((message) => this.#relay(message, onLog)),
      ask: ask && ((questions) => this.#ask(questions, ask)),
    };
  }

  /** What the run is to remember, to be stored with the call's record. */
  toRemember({ isError }: { isError: boolean }): StoredRead | undefined {
    if (this.blockedBy) return undefined;
    const { flow, clock, limits } = this.#context;
    const { identity, tool, run } = this.#call;
    const confidential = this.#isConfidential;
    const fingerprints = this.#collector.finish();
    // A bare acknowledgement or error holds nothing to paraphrase.
    const saysSomething = fingerprints.length > 0 || (tool.effect === "read" && !isError);
    return flow.toStore(
      run.id,
      {
        traceId: identity.traceId,
        tool: identity.tool,
        sourceId: tool.sourceId,
        at: clock.now(),
        confidential,
      },
      {
        opensWindow: confidential && saysSomething,
        overflowed: false,
        fingerprints,
        pseudonyms: this.#pseudonyms,
      },
      limits.fingerprintsPerRun,
    );
  }

  async #maskQuotes({ passages, resultWith }: Quotes): Promise<JsonObject> {
    return resultWith(this.#noteMasked(await maskParts(passages, this.#options())) as string[]);
  }

  #message(message: JsonObject): JsonObject {
    const defused = this.#noteDefused(defuseNow(message, this.#call.tool.content));
    return this.#noteMasked(maskValue(defused, this.#options())) as JsonObject;
  }

  #relay(message: JsonObject, send: (message: JsonObject) => void): void {
    const inspected = this.#message(message);
    if (!this.blockedBy) send(inspected);
  }

  async #ask(questions: Questions, ask: (questions: Questions) => Promise<JsonObject>): Promise<JsonObject> {
    const inspected = Object.entries(questions).map(([key, { method, params }]) => {
      if (!params) return [key, { method }];
      // The schema names the fields to ask for, such as `email`, and holds none of their values.
      const { requestedSchema, ...rest } = params;
      const schema =
        requestedSchema && this.#noteDefused(defuseNow(requestedSchema, this.#call.tool.content));
      return [
        key,
        { method, params: { ...this.#message(rest), ...(schema ? { requestedSchema: schema } : {}) } },
      ];
    });
    if (this.blockedBy) throw new Error("The question holds a value that is blocked.");
    return ask(Object.fromEntries(inspected));
  }

  #options(origins?: ColumnOrigins): MaskOptions {
    const { tool, profile, lineage } = this.#call;
    const sql = lineage || origins ? { lineage, origins } : undefined;
    return { content: tool.content, profile, sql, observer: this.#collector, pseudonymOf: this.#pseudonymOf };
  }

  readonly #pseudonymOf = (type: DataType, raw: string): string => {
    const pseudonym = pseudonymOf(this.#context.keys, type, raw);
    this.#pseudonyms ??= {};
    this.#pseudonyms[pseudonym] = raw;
    return pseudonym;
  };

  #noteDefused({ value, findings, altered, notice }: Defused): Json {
    for (const words of altered) this.#collector.altered(words);
    if (notice) this.notices.add(notice);
    if (findings.length === 0) return value;

    const tightensFirst = (a: Finding, b: Finding) => Number(b.tightens) - Number(a.tightens);
    this.findings.push(...findings);
    this.findings.sort(tightensFirst).splice(Math.max(MOST_FINDINGS, findings.length));
    this.#note({ planted: [...new Set(this.findings.map(({ kind }) => kind))] });
    return value;
  }

  #noteMasked({ result, counts, uninspected, blockedBy }: Masked<Json>): Json {
    for (const [type, count = 0] of Object.entries(counts)) this.#count(type, count);
    if (uninspected.length > 0) this.#note({ uninspected });
    if (blockedBy && !this.#call.isIrreplaceable) {
      this.blockedBy = blockedBy;
      this.#note({ blockedBy });
    }
    return this.#hideRestored(result);
  }

  #hideRestored(value: Json): Json {
    const { restorations } = this.#call;
    return restorations ? hideRestored(value, restorations) : value;
  }

  #count(type: string, count: number): void {
    const fate = this.#call.isIrreplaceable ? "exposed" : "masked";
    const counts = this.#details?.[fate] ?? {};
    counts[type] = (counts[type] ?? 0) + count;
    this.#note({ [fate]: counts });
  }

  #note(details: InspectionDetails): void {
    this.#details = Object.assign(this.#details ?? {}, details);
  }
}
