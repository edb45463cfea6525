import { Lexicon } from "./lexicon";
import { Profile } from "./profile";
import type { Choice, MaskingSettings } from "./settings";

export type { Profile };

/** `tool` is the exposed name, such as `crm__query`. */
export interface CallNames {
  agent: string;
  source: string;
  tool: string;
}

const CALLS_KEPT = 10_000;

function isNamed(name: string, patterns: string[] | undefined): boolean {
  const matches = (pattern: string) =>
    pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern;
  return patterns?.some(matches) ?? true;
}

/** The masking settings, ready for use. */
export class MaskingPolicy {
  /** For traces and people: masks everything that anything finds, whatever agents are shown. It never blocks. */
  readonly full: Profile;
  readonly #settings: MaskingSettings;
  readonly #lexicon: Lexicon;
  readonly #byCall = new Map<string, Profile>();
  readonly #byChoices = new Map<string, Profile>();

  constructor(settings: MaskingSettings) {
    this.#settings = settings;
    this.#lexicon = new Lexicon(settings);
    this.full = new Profile(this.#lexicon, settings.choices.flatMap(forPeople));
  }

  profileFor({ agent, source, tool }: CallNames): Profile {
    const { choices } = this.#settings;
    if (choices.length === 0) return this.full;
    const call = `${agent}\n${source}\n${tool}`;
    const known = this.#byCall.get(call);
    if (known) return known;

    if (this.#byCall.size >= CALLS_KEPT) {
      this.#byCall.clear();
      this.#byChoices.clear();
    }
    const applies = ({ agents, sources, tools }: Choice) =>
      isNamed(agent, agents) && isNamed(source, sources) && isNamed(tool, tools);
    const which = choices.map((choice) => Number(applies(choice))).join("");
    const profile = this.#byChoices.get(which) ?? new Profile(this.#lexicon, choices.filter(applies));
    this.#byChoices.set(which, profile);
    this.#byCall.set(call, profile);
    return profile;
  }

  /** The arguments of a tool in which pseudonyms are restored. */
  restoresIn(exposedToolName: string): string[] {
    return this.#settings.restoreIn.flatMap((entry) =>
      isNamed(exposedToolName, entry.tools) ? entry.arguments : [],
    );
  }
}

/** A type or a field that is hidden whole from any agent is hidden whole in traces too. */
function forPeople({ types, fields, holds, action, agents, sources, tools }: Choice): Choice[] {
  const hidesWhole = action === "redact" || action === "block";
  if (holds) return [{ fields, holds, action: hidesWhole ? "redact" : "partial" }];
  const isForSomeCalls = agents ?? sources ?? tools;
  if (!hidesWhole || (isForSomeCalls && !types && !fields)) return [];
  const readable = types?.filter((type) => type !== "uninspected");
  return [{ types: readable, fields, action: "redact" }];
}
