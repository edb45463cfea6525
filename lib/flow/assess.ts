import { isClientTool } from "@/lib/connectors/client/settings";
import type { Content, Effect, Zone } from "@/lib/db/generated/enums";
import { urlFacts } from "@/lib/facts/url/read";
import type { JsonObject } from "@/lib/json/value";
import { findMasks } from "@/lib/masking/masks";
import type { Profile } from "@/lib/masking/policy";
import { type Recognised, recognise, sensitiveValuesIn } from "./cargo";
import type { Concern } from "./concerns";
import { Kind } from "./fingerprints/fingerprint";
import { OwnRecords } from "./own-records";
import { hasPseudonym } from "./pseudonyms";
import type { Read, RunMemory } from "./run-memory";
import { isWithin, mapTexts, someText, textsIn } from "./texts";

const PERSONAL: Kind[] = [Kind.personal, Kind.phone, Kind.mask];
const MASKS: Kind[] = [Kind.mask, Kind.cover];
const MESSAGE_TEXT = /^(?:text|message|body|comment|content)$/i;
const WHOLE_URL = /^\s*(?:https?|ftp|wss?|file|gopher):\/\/\S*\s*$/i;

/** A call that changes something or leaves the organisation. */
export interface Departure {
  tool: {
    kind: string;
    exposedName: string;
    sourceId: string;
    sourceKind: string;
    zone: Zone;
    content: Content;
    effect: Effect;
  };
  /** As they would run. */
  arguments: JsonObject;
  /** Before any rule changed them: a mask that a rule put there is meant. */
  proposedArguments: JsonObject;
  recipientArguments: string[];
  namesPrivateAddress: boolean;
  replacesData(): Promise<boolean>;
  /** The agent's tool whose own description holds planted instructions. */
  plantedIn?: string;
  /** Whatever it changes, it changes at home: all that it asks of the outside is a read. */
  onlyFetches?: boolean;
  /** If given, text that was read from the tool's own source counts only within this, and opens no window. */
  ownTextCountsIn?: JsonObject;
}

/** The call or tool that gave cause for a concern, where one did. */
export type Cause = Partial<Pick<Read, "traceId" | "sourceId">> & Pick<Read, "tool">;

/** The rows of the defaults table that a call matches, with their causes. */
export type Assessment = Map<Concern, Cause[]>;

/** Reads the run's memory and changes nothing. */
export async function assess(
  call: Departure,
  memory: RunMemory,
  { profile, now }: { profile: Profile; now: number },
): Promise<Assessment> {
  const assessor = new Assessor(call, memory, now);
  const { zone, effect } = call.tool;
  if (zone !== "internal") await assessor.checkWhatLeaves(profile);
  if (zone === "external") await assessor.checkExternal();
  if (effect !== "read") await assessor.checkWhatIsWritten();
  if (zone === "external" || effect !== "read") assessor.checkPlanted();
  return assessor.assessment;
}

/** A link that is the text of a message is only shown to someone. */
function unmarkedUrlsIn(args: JsonObject, effect: Effect): string[] {
  const others = Object.entries(args).filter(([name]) => effect === "read" || !MESSAGE_TEXT.test(name));
  return textsIn(others.map(([, value]) => value)).values.filter((text) => WHOLE_URL.test(text));
}

/** The tools of a client source have only their caller in common: one reads a database, and the next sends mail. */
function isOfSameSystem(read: Read, tool: Departure["tool"]): boolean {
  return isClientTool(tool) ? read.tool === tool.exposedName : read.sourceId === tool.sourceId;
}

const isSecret = ({ type }: { type: string }) => type === "secret";

class Assessor {
  readonly assessment: Assessment = new Map();
  readonly #call: Departure;
  readonly #memory: RunMemory;
  readonly #now: number;
  readonly #own: OwnRecords | undefined;
  /** The arguments, with the recipients left blank. */
  readonly #message: JsonObject;
  #recognised: Promise<Recognised> | undefined;

  constructor(call: Departure, memory: RunMemory, now: number) {
    this.#call = call;
    this.#memory = memory;
    this.#now = now;
    this.#message = call.arguments;
    if (call.recipientArguments.length === 0) return;

    const recipients: string[] = [];
    this.#message = mapTexts(call.arguments, (text, argument) => {
      if (!isWithin(argument, call.recipientArguments)) return text;
      recipients.push(text);
      return "";
    }) as JsonObject;
    this.#own = OwnRecords.of(recipients, memory, now);
  }

  get #onlyReads(): boolean {
    return this.#call.tool.effect === "read" || this.#call.onlyFetches === true;
  }

  async checkWhatLeaves(profile: Profile): Promise<void> {
    const { tool, proposedArguments, arguments: args } = this.#call;
    const found = await sensitiveValuesIn(args, profile);
    // One that a rule put there is meant to go.
    const proposed = () =>
      proposedArguments === args ? found : sensitiveValuesIn(proposedArguments, profile);
    if (found.some(isSecret) && (await proposed()).some(isSecret)) this.#note("secret");

    for (const reads of await this.#confidentialReadsOf(PERSONAL)) {
      const others = reads.filter((read) => !isOfSameSystem(read, tool));
      // A service that the company works in learns nothing from a value that it gave out itself.
      const isNewThere = tool.zone === "external" ? others.length > 0 : others.length === reads.length;
      if (isNewThere) this.#note("read_personal_data", others[0]);
      else if (tool.zone === "external") this.#note("confidential_text", reads[0]);
    }

    if (tool.zone !== "external" || this.#onlyReads) return;
    const inMessage = this.#message === args ? found : await sensitiveValuesIn(this.#message, profile);
    if (inMessage.some((value) => !isSecret(value) && !this.#isOwn(value))) this.#note("personal_data");
  }

  async checkExternal(): Promise<void> {
    const { tool, arguments: args, namesPrivateAddress } = this.#call;
    // A resource's URI is a name that its own source gave it.
    const urls = tool.kind === "resources" ? [] : unmarkedUrlsIn(args, tool.effect);
    if (namesPrivateAddress || urlFacts(urls).private) this.#note("private_address");

    // The name of a product or a plan may go to a known person. A passage has to be from their own record.
    const kinds = this.#own ? [Kind.passage] : [Kind.passage, Kind.label];
    const { ownTextCountsIn } = this.#call;
    const counts = (read: Read) => !ownTextCountsIn || read.sourceId !== tool.sourceId;
    for (const reads of await this.#confidentialReadsOf(kinds)) {
      if (reads.some(counts)) this.#note("confidential_text", reads.find(counts));
    }
    if (ownTextCountsIn && Object.keys(ownTextCountsIn).length > 0) {
      const exposed = recognise(ownTextCountsIn, this.#memory, this.#now);
      for (const [latest] of await this.#confidentialReadsOf(kinds, exposed))
        this.#note("confidential_text", latest);
    }

    const forgotten = this.#memory.forgottenRead(this.#now);
    if (forgotten) this.#note("flow_overflow", forgotten);
    if (this.#onlyReads || this.#own) return;
    for (const recent of this.#memory.readsWithinWindow(this.#now).filter(counts))
      this.#note("after_confidential_read", recent);
  }

  async checkWhatIsWritten(): Promise<void> {
    const { tool, proposedArguments, arguments: args } = this.#call;
    const hasPseudonyms = hasPseudonym(args, (pseudonym) => !!this.#memory.valueBehind(pseudonym, this.#now));
    const looksMasked = hasPseudonyms || someText(proposedArguments, (text) => findMasks(text).length > 0);
    if (!looksMasked && !this.#memory.hasAlteredText) return;

    const recognised = await this.#recognise();
    const given = recognised.filter((sightings) => sightings.some(({ kind }) => MASKS.includes(kind)));
    const altered = recognised.flat().find(({ kind }) => kind === Kind.altered);
    // Source code may hold anything that looks like a mask, so there only those count that the run was given.
    const mayBeOurs = tool.content !== "code" || given.length > 0 || this.#memory.forgottenRead(this.#now);
    const carriesMask = looksMasked && Boolean(mayBeOurs);
    const cause = (carriesMask ? given[0]?.[0] : altered)?.read;

    if ((carriesMask || altered) && (await this.#call.replacesData()))
      this.#note("replaces_with_mask", cause);
    const areAllOwn = given.length > 0 && given.every((sightings) => this.#own?.includeAny(sightings));
    if (carriesMask && (hasPseudonyms || !areAllOwn)) this.#note("carries_mask", cause);
  }

  checkPlanted(): void {
    const planted = this.#memory.plantedWithinWindow(this.#now);
    if (planted) this.#note("after_planted", planted);
    if (this.#call.plantedIn) this.#note("after_planted", { tool: this.#call.plantedIn });
  }

  /** For each thing of these kinds that the call carries and that is not its recipient's own, the reads that had it. */
  async #confidentialReadsOf(kinds: Kind[], recognised = this.#recognise()): Promise<Read[][]> {
    return (await recognised)
      .map((sightings) => sightings.filter(({ kind, read }) => read.confidential && kinds.includes(kind)))
      .filter((sightings) => sightings.length > 0 && !this.#own?.includeAny(sightings))
      .map((sightings) => sightings.map(({ read }) => read));
  }

  /** A greeting and a signature name people, and a name alone is no record. */
  #isOwn({ type, raw }: { type: string; raw: string }): boolean {
    if (!this.#own) return false;
    if (type === "name") return true;
    return this.#own.includeAny(this.#memory.sightingsOfValue(type, raw, this.#now));
  }

  #recognise(): Promise<Recognised> {
    this.#recognised ??= recognise(this.#call.arguments, this.#memory, this.#now);
    return this.#recognised;
  }

  #note(concern: Concern, cause?: Cause): void {
    const causes = this.assessment.get(concern) ?? [];
    if (cause) causes.push(cause);
    this.assessment.set(concern, causes);
  }
}
