import { hash } from "node:crypto";
import { setImmediate as yieldToCalls } from "node:timers/promises";
import type { Context } from "@/lib/context";
import { parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import type { Json } from "@/lib/json/value";
import { Pace } from "@/lib/masking/engine/steps";
import { typeOfPseudonym } from "@/lib/masking/masks";
import type { Finding } from "@/lib/masking/planted/finding";
import type { MaskingPolicy } from "@/lib/masking/policy";
import type { MaskOptions } from "@/lib/masking/result";
import { NOTHING_QUOTABLE, type Quotable } from "@/lib/models/quotable";
import type { StoredRead } from "@/lib/records/entry";
import type { GuardCache } from "./cache";
import { addCounts, type Counts } from "./counts";
import { type Given, type GuardedText, guardText, type Role } from "./guard-text";
import { KnownValues, type Value } from "./known-values";
import { OutputGuard } from "./output";
import { PseudonymStore } from "./pseudonym-store";
import type { Quotations } from "./quotable";
import { SystemPrompt } from "./system-prompt";

export type { Role };

export interface IngressOptions {
  runId: string;
  /** Names. Masking choices know a provider as they know a source. */
  agent: string;
  provider: string;
  /** In `code`, only secrets are hidden. */
  content: MaskOptions["content"];
  quotable?: Quotable;
}

/** The catalog's tool that a result or a call belongs to. Its content and masking choices then apply. */
export interface Origin {
  source: string;
  tool: string;
  content: MaskOptions["content"];
}

/** For the trace. It holds no text of the request. */
export interface IngressSummary {
  masked?: Counts;
  /** The kinds of planted instruction in the newest turn. */
  planted?: string[];
  promptDigest?: string;
  asksForReasoning?: true;
}

type Surroundings = Pick<Context, "keys" | "limits" | "guardCache"> & {
  clock: Pick<Context["clock"], "now">;
  flow: Pick<Context["flow"], "recall" | "toStore">;
  snapshots: { latest: { masking: MaskingPolicy } };
};

const WEIGHT_OF_A_VALUE = 96;

const digestOf = (text: string) => hash("sha256", text, "base64url");

/**
 * Guards the texts of one request. Feed them in the conversation's order, each after the one before has resolved:
 * what a text becomes depends on it and on the texts before it, so history reads the same on every turn.
 */
export class Ingress {
  /** The type of value for which an admin chose to refuse the request. */
  blockedBy: string | undefined;
  readonly #context: Surroundings;
  readonly #options: IngressOptions;
  readonly #masking: MaskingPolicy;
  readonly #cache: GuardCache;
  readonly #quotations: Quotations;
  readonly #prompt: SystemPrompt;
  readonly #store: PseudonymStore;
  /** Stands for everything that the texts so far have taught. */
  #taught: string;
  /** Any of these may have been restored in a tool call. */
  readonly #everyValue = new KnownValues();
  /** Those that were typed, or restored: the model or a tool may repeat them in any context. */
  readonly #echoed = new KnownValues();
  /** Pseudonyms that came in the texts themselves, as in a result from the gate. */
  #unresolved: string[] = [];
  readonly #withValues: GuardedText[] = [];
  readonly #typed: Value[][] = [];
  readonly #userTexts: string[] = [];
  readonly #counts: Counts = {};
  readonly #pace = new Pace();
  #findings: { role: Role; finding: Finding }[] = [];
  #modelSpokeLast = false;

  constructor(context: Surroundings, options: IngressOptions) {
    const { runId, agent, provider, content, quotable = NOTHING_QUOTABLE } = options;
    this.#context = context;
    this.#options = options;
    this.#masking = context.snapshots.latest.masking;
    this.#cache = context.guardCache;
    this.#cache.keepFor(this.#masking);
    this.#quotations = this.#cache.quotationsOf(quotable);
    const scope = digestOf(
      [runId, agent, provider, content, this.#quotations.digest, this.#cache.era].join("\n"),
    );
    this.#taught = scope;
    this.#store = new PseudonymStore(context, runId);
    this.#prompt = new SystemPrompt(this.#cache, scope, this.#quotations);
  }

  /** What the provider gets for a text. Only a text that this process has not seen gives a promise. */
  text(role: Role, text: string, origin?: Origin): string | Promise<string> {
    return text && this.#read({ role, text, isJson: role === "arguments" }, origin);
  }

  /** The same for parsed JSON, such as a tool call's input. It is the same value if nothing was changed. */
  async json(role: Role, value: Json, origin?: Origin): Promise<Json> {
    const text = stringifyJson(value);
    const shown = await this.#read({ role, text, isJson: true }, origin);
    return shown === text ? value : parseJson(shown);
  }

  /** Stands in for the user's turns that only the provider holds. Call it before any text is fed. */
  async recallTyped(pseudonyms: string[]): Promise<void> {
    const values = await this.#valuesBehind(pseudonyms);
    const entry = {
      shown: undefined,
      values,
      pseudonyms: [],
      counts: {},
      findings: [],
      blockedBy: undefined,
    };
    this.#learn("user", entry, `${this.#taught} ${values.map(({ pseudonym }) => pseudonym)}`);
  }

  get typedPseudonyms(): string[] {
    return [...new Set(this.#typed.flat().map(({ pseudonym }) => pseudonym))];
  }

  /** What was planted since the model last spoke, for `saveFinding`. Older turns have had their effect. */
  findingsIn(role: "user" | "tool"): Finding[] {
    return this.#findings.flatMap((found) => (found.role === role ? found.finding : []));
  }

  get summary(): IngressSummary {
    const summary: IngressSummary = { ...this.#prompt.version(this.#context.keys) };
    if (Object.keys(this.#counts).length > 0) summary.masked = this.#counts;
    const kinds = new Set(this.#findings.map(({ finding }) => finding.kind));
    if (kinds.size > 0) summary.planted = [...kinds];
    return summary;
  }

  /**
   * The pseudonyms that the run's memory lacks, for the `read` of a record with this trace and tool. It must be
   * durable before a proposed call is admitted; call `noteStored` then.
   */
  toRemember(call: { traceId: string; tool: string }): StoredRead | undefined {
    return this.#store.toRemember(this.#withValues, { ...call, sourceId: this.#options.provider });
  }

  noteStored(): void {
    this.#store.noteStored();
  }

  /** The guard for the reply. Ask for it once every text has been fed. */
  output(): OutputGuard {
    const { content } = this.#options;
    return new OutputGuard({
      content,
      profile: this.#profile(),
      prompt: this.#prompt,
      userTexts: this.#userTexts,
      typed: this.#typed,
      values: this.#withValues.map(({ values }) => values),
    });
  }

  #read(given: Given, origin: Origin | undefined): string | Promise<string> {
    const { role, text, isJson } = given;
    const digest = digestOf(text);
    const key = `${this.#taught} ${role} ${isJson} ${digest}${origin ? ` ${origin.content} ${origin.tool}` : ""}`;
    const take = (entry: GuardedText) => {
      const shown = entry.shown ?? text;
      if (role === "system") this.#prompt.add(shown, digest);
      if (role === "user") this.#userTexts.push(text);
      this.#note(role, entry);
      this.#learn(role, entry, key);
      return shown;
    };
    const cached = this.#cache.get<GuardedText>(key);
    return cached ? take(cached) : this.#guard(given, origin, key).then(take);
  }

  async #guard(given: Given, origin: Origin | undefined, key: string): Promise<GuardedText> {
    const { role, text } = given;
    // A long history that is new to this process must not hold up other calls.
    if (this.#pace.isDueAfter(text.length)) await yieldToCalls();
    if (role === "arguments" && this.#unresolved.length > 0)
      this.#everyValue.add(await this.#valuesBehind(this.#unresolved.splice(0)));
    const content = this.#options.content === "records" && origin ? origin.content : this.#options.content;
    const sections = role === "system" ? this.#quotations.sectionsOf(text) : [];
    const entry = await guardText(given, {
      keys: this.#context.keys,
      content,
      profile: this.#profile(origin),
      keeps: (type, raw) => this.#quotations.allow(type, raw, sections),
      known: role === "arguments" ? this.#everyValue : this.#echoed,
    });
    // Whatever was sliced from the text keeps all of it in memory.
    const keepsText = entry.shown !== undefined || entry.findings.length + entry.pseudonyms.length > 0;
    const weight = (keepsText ? text.length : 0) + (entry.shown?.length ?? 0);
    this.#cache.set(key, entry, weight + entry.values.length * WEIGHT_OF_A_VALUE);
    return entry;
  }

  async #valuesBehind(pseudonyms: string[]): Promise<Value[]> {
    const { flow, clock } = this.#context;
    const memory = await flow.recall(this.#options.runId);
    return pseudonyms.flatMap((pseudonym) => {
      const raw = memory.valueBehind(pseudonym, clock.now());
      return raw === undefined
        ? []
        : { type: typeOfPseudonym(pseudonym), raw, pseudonym, allowsPartial: false };
    });
  }

  #note(role: Role, { counts, findings, blockedBy }: GuardedText): void {
    const isModel = role === "assistant" || role === "arguments";
    if (role !== "system") {
      if (this.#modelSpokeLast && !isModel) this.#findings = [];
      this.#modelSpokeLast = isModel;
    }
    for (const finding of findings) this.#findings.push({ role, finding });
    addCounts(this.#counts, counts);
    this.blockedBy ??= blockedBy;
  }

  #learn(role: Role, entry: GuardedText, key: string): void {
    const { values, pseudonyms } = entry;
    if (values.length + pseudonyms.length === 0) return;
    this.#taught = digestOf(key);
    for (const pseudonym of pseudonyms) this.#unresolved.push(pseudonym);
    this.#withValues.push(entry);
    this.#everyValue.add(values);
    if (role === "user") this.#typed.push(values);
    if (role === "user" || role === "arguments") this.#echoed.add(values);
  }

  #profile(origin?: Origin): MaskOptions["profile"] {
    const { agent, provider } = this.#options;
    return this.#masking.profileFor({ agent, source: origin?.source ?? provider, tool: origin?.tool ?? "" });
  }
}
