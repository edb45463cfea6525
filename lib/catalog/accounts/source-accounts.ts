import {
  type Account,
  type Delivery,
  faultOf,
  type SourceCall,
  type SourceFault,
} from "@/lib/connectors/connector";
import { unavailable } from "@/lib/connectors/faults";
import { type CodeSettings, codeSettingsOf, needsOwnAccount } from "@/lib/connectors/oauth/settings";
import type { SourceSettings } from "@/lib/connectors/settings";
import type { Context } from "@/lib/context";
import type { Run } from "@/lib/core/run";
import type { Line } from "../line";
import type { LinkedSource } from "../link";
import type { PinnedOffer } from "../pin";
import { openSettings } from "../source-settings";
import { PersonalLine } from "./personal-line";
import type { AccountIds } from "./store";
import { StoredAccount } from "./stored-account";

/** Who makes a call. */
export interface Origin {
  agentId: string;
  run: Run;
}

export type PinnedCall = SourceCall & Origin & { offer: PinnedOffer };
export type PinnedDelivery = Delivery | { kind: "pin_changed" };

const refusal = (message: string): SourceFault => ({ code: "ACCOUNT_NOT_CONNECTED", message });

/** Undefined for a source that takes none, or whose settings cannot be read: its link reports that. */
export function accountsOf(context: Context, source: LinkedSource): SourceAccounts | undefined {
  try {
    const settings = openSettings(context.keys, source);
    const auth = codeSettingsOf(settings);
    return auth && new SourceAccounts(context, source, settings, auth);
  } catch {
    return undefined;
  }
}

/** The accounts of one source that people sign in to, and the choice among them for each call. */
export class SourceAccounts {
  /** The source's own account. With `perUser`, it only lists the tools. */
  readonly own: Account | undefined;
  readonly isPerUser: boolean;
  readonly #context: Context;
  readonly #source: LinkedSource;
  readonly #settings: SourceSettings;
  readonly #auth: CodeSettings;
  /** By account, so that connecting again starts afresh. */
  readonly #lines = new Map<string, PersonalLine>();
  #ids: AccountIds;
  #isRetired = false;

  constructor(context: Context, source: LinkedSource, settings: SourceSettings, auth: CodeSettings) {
    this.#context = context;
    this.#source = source;
    this.#settings = settings;
    this.#auth = auth;
    this.#ids = source.accountIds ?? new Map();
    this.isPerUser = auth.accounts === "perUser";
    const ownId = this.#ids.get(null);
    this.own = ownId === undefined ? undefined : new StoredAccount(context, ownId, auth);
  }

  get awaitsOwn(): boolean {
    return !this.own && needsOwnAccount(this.#settings.kind, this.#auth);
  }

  /** Closes the lines of accounts that are gone. */
  follow(ids: AccountIds = new Map()): void {
    this.#ids = ids;
    const working = new Set(ids.values());
    for (const [id, line] of this.#lines) {
      if (!working.has(id)) void line.retire().then(() => this.#lines.delete(id));
    }
  }

  /** Why this call has no account to use, and what to do about it. Undefined if it has one. */
  refusalFor(origin: Origin): SourceFault | undefined {
    const { id, name } = this.#source;
    const { url } = this.#context.site;
    if (this.awaitsOwn) return refusal(`An admin must connect ${name} at ${url}/catalog/sources/${id}`);
    if (!this.isPerUser || this.#accountOf(origin)) return undefined;

    if (this.#personBehind(origin))
      return refusal(`Ask the person you act for to connect their ${name} account at ${url}/account#sources`);
    return refusal(
      origin.run.subject === undefined
        ? `${name} needs a person's own account: that of the agent's owner. This agent has none, or has changed hands.`
        : `${name} needs a person's own account, which a run token cannot use.`,
    );
  }

  /** For `perUser`. `main` is the source's own line, which is never called. */
  async call(main: Line, call: PinnedCall): Promise<PinnedDelivery> {
    const id = this.#accountOf(call);
    if (!id) return { kind: "not_sent", fault: refusal("No account is connected.") };
    if (this.#isRetired)
      return { kind: "not_sent", fault: unavailable("The source was stopped or changed.") };

    let personal = this.#lines.get(id);
    if (!personal) {
      personal = new PersonalLine(
        this.#context,
        this.#settings,
        new StoredAccount(this.#context, id, this.#auth),
      );
      this.#lines.set(id, personal);
    }
    return personal.call(main, call).catch((error) => ({ kind: "not_sent", fault: faultOf(error) }));
  }

  async retire(): Promise<void> {
    this.#isRetired = true;
    await Promise.all([...this.#lines.values()].map((line) => line.retire()));
  }

  async cut(): Promise<void> {
    await Promise.all([...this.#lines.values()].map((line) => line.cut()));
  }

  #accountOf(origin: Origin): string | undefined {
    const personId = this.#personBehind(origin);
    return personId ? this.#ids.get(personId) : undefined;
  }

  /** A held call may run after its agent has changed hands, and then it is neither owner's. */
  #personBehind({ agentId, run }: Origin): string | undefined {
    if (run.triedBy) return run.triedBy;
    return this.#context.snapshots.latest.agents.get(agentId)?.ownerId === run.ownerId
      ? run.ownerId
      : undefined;
  }
}
