import type { Run } from "@/lib/core/run";
import { canonicalJson, digestJson } from "@/lib/json/canonical";
import type { Json, JsonObject } from "@/lib/json/value";
import { type DefusedDefinition, defuseDefinition } from "@/lib/masking/planted/definition";
import type { ArgumentIssue, Validator } from "@/lib/schemas/compile";
import type { ArgumentRules, PinnedDefinition } from "../definition";
import type { PinnedOffer } from "../pin";
import { type Filling, fill, fillingOf } from "./fill";
import { faultsOf, validatorOf } from "./fit";
import { limitsOf } from "./limits";
import type { Fault, Overlay } from "./overlay";
import { Shapes } from "./shapes";
import { show } from "./shown";
import { withoutStandInNulls } from "./simplify";

export interface Prepared {
  /** With fixed arguments filled in. */
  arguments: JsonObject;
  issues: ArgumentIssue[];
  /** What the arguments must still meet after a rule has changed them. */
  schema: ArgumentRules;
}

interface Checks {
  shown: Validator;
  fromAgent: Validator;
  fromGate: Validator;
  filling: Filling | undefined;
}

const FIXED_DOES_NOT_FIT: ArgumentIssue = {
  path: "",
  rule: "fixed",
  advice: "cannot be completed: a value that the gate fills in does not fit the tool. Ask an admin",
};

/** A pinned tool under an overlay. As an offer, it is what agents are shown. */
export class OverlaidDefinition implements PinnedOffer {
  readonly kind = "tool";
  readonly name: string;
  readonly definition: JsonObject;
  /** The digest of what agents are shown. */
  readonly pin: string;
  readonly overlay: Overlay;
  readonly faults: Fault[];
  /** A bound that the tool has since undercut does no harm. Any other fault does, and the tool is withheld. */
  readonly fits: boolean;
  readonly #pinned: PinnedDefinition;
  readonly #shownSchema: Json;
  #defused: DefusedDefinition | undefined;
  #checks: Promise<Checks> | undefined;

  static async of(pinned: PinnedDefinition, overlay: Overlay): Promise<OverlaidDefinition> {
    return new OverlaidDefinition(pinned, overlay, await faultsOf(pinned.definition, overlay));
  }

  private constructor(pinned: PinnedDefinition, overlay: Overlay, faults: Fault[]) {
    this.#pinned = pinned;
    this.name = pinned.name;
    this.overlay = overlay;
    this.faults = faults;
    this.fits = faults.every(({ widens }) => widens);

    const shown = show(pinned.definition, this.fits ? overlay : {});
    this.definition = shown.definition;
    this.pin = digestJson(shown.definition);
    this.#shownSchema = this.fits && shown.schema;
  }

  /** As agents are listed it, and what was planted in it. */
  get defused(): DefusedDefinition {
    this.#defused ??= defuseDefinition(this.definition);
    return this.#defused;
  }

  /** The agent's arguments must pass the overlay and the schema that it is shown; the filled ones, the pinned schema. */
  async prepare(proposed: JsonObject, run: Run): Promise<Prepared> {
    this.#checks ??= this.#compile();
    const { shown, fromAgent, fromGate, filling } = await this.#checks;
    const pinned = await this.#pinned.argumentRules();

    const usesNull = this.overlay.simplifyFor?.includes("openai");
    const own = usesNull ? (withoutStandInNulls(proposed, this.#shownSchema) as JsonObject) : proposed;
    const complete = (args: JsonObject) =>
      filling ? fill(filling, args, run) : { arguments: args, issues: [], pointers: [] };
    const filled = complete(own);

    const checkSent = (args: Json) =>
      pinned.validate(args).map((issue) => {
        const isFixed = filled.pointers.some((pointer) => `${issue.path}/`.startsWith(`${pointer}/`));
        return isFixed ? FIXED_DOES_NOT_FIT : issue;
      });
    const checkFixed = (args: Json) => {
      const again = complete(args as JsonObject);
      const isIntact = again.issues.length === 0 && canonicalJson(again.arguments) === canonicalJson(args);
      return isIntact ? [] : [FIXED_DOES_NOT_FIT];
    };

    return {
      arguments: filled.arguments,
      issues: firstIssues(own, [fromAgent, shown, () => filled.issues, () => checkSent(filled.arguments)]),
      schema: {
        declared: pinned.declared,
        validate: (args) => firstIssues(args, [checkFixed, checkSent, fromGate]),
      },
    };
  }

  async #compile(): Promise<Checks> {
    const shapes = new Shapes(this.#pinned.definition.inputSchema ?? {});
    return {
      shown: await validatorOf(this.#shownSchema),
      fromAgent: await validatorOf(limitsOf(this.overlay, "agent")),
      fromGate: await validatorOf(limitsOf(this.overlay, "gate")),
      filling: fillingOf(shapes, [shapes.root], this.overlay),
    };
  }
}

function firstIssues(value: Json, checks: Validator[]): ArgumentIssue[] {
  for (const check of checks) {
    const issues = check(value);
    if (issues.length > 0) return [...new Set(issues)];
  }
  return [];
}
