import {
  type Account,
  type AccountCredentials,
  isSourceError,
  SourceError,
} from "@/lib/connectors/connector";
import { endsGrant, type Grant, refreshGrant } from "@/lib/connectors/oauth/grant";
import type { CodeSettings } from "@/lib/connectors/oauth/settings";
import { refusalError } from "@/lib/connectors/oauth/token-endpoint";
import type { Context } from "@/lib/context";
import { systemActor } from "@/lib/core/actor";
import { MINUTE, pause, SECOND } from "@/lib/core/clock";
import type { SourceAccount } from "@/lib/db/generated/client";
import { applyChange } from "@/lib/records/change";
import { openGrant, sealGrant } from "./store";

/** Outlasts a request for tokens and the attempts to save them, so only a dead process loses its lease. */
const LEASE = MINUTE;
const SAVE_ATTEMPTS = 20;
/** How long a call waits for another process's refresh, and how often it looks. */
const PATIENCE = 20 * SECOND;
const LOOK_EVERY = 50;
/** After a failed refresh, a token that is still valid serves this long before the next attempt. */
const RETRY_AFTER = 5 * SECOND;

/**
 * One connected account's tokens, in one process. A refresh token may work only once, so whoever takes the row's
 * lease refreshes, and the others read what it saved. A row lock would hold a database connection, and any
 * disconnecting, for as long as the authorization server takes.
 */
export class StoredAccount implements Account {
  readonly #context: Context;
  readonly #id: string;
  readonly #auth: CodeSettings;
  #known: { credentials: AccountCredentials; until: number } | undefined;
  #refused: string | undefined;
  #loading: Promise<AccountCredentials> | undefined;

  constructor(context: Context, id: string, auth: CodeSettings) {
    this.#context = context;
    this.#id = id;
    this.#auth = auth;
  }

  async credentials(): Promise<AccountCredentials> {
    if (this.#known && this.#context.clock.now() < this.#known.until) return this.#known.credentials;
    this.#loading ??= this.#load().finally(() => {
      this.#loading = undefined;
    });
    return this.#loading;
  }

  discard(refused: string | undefined): void {
    if (this.#known?.credentials.accessToken !== refused) return;
    this.#known = undefined;
    this.#refused = refused;
  }

  async #load(): Promise<AccountCredentials> {
    const { clock, db, keys, sources } = this.#context;
    const deadline = clock.now() + PATIENCE;
    while (clock.now() < deadline) {
      const row = await db.sourceAccount.findUnique({ where: { id: this.#id } });
      const grant = openGrant(keys, row);
      if (!row || !grant) throw lapsed();

      const { renewAt = Number.POSITIVE_INFINITY, expiresAt = Number.POSITIVE_INFINITY } = grant;
      // One 401 may concern one operation, so a token that cannot be replaced serves until it expires.
      if (!grant.refreshToken)
        return clock.now() < expiresAt ? this.#keep(grant, expiresAt) : this.#lapse(row);
      const wasRefused = grant.accessToken === this.#refused;
      if (!wasRefused && clock.now() < renewAt) return this.#keep(grant, renewAt);

      const outcome = await sources.seeThrough(this.#refreshIfFree(row, grant));
      if (outcome && !isSourceError(outcome)) return outcome;
      if (!wasRefused && clock.now() < expiresAt)
        return this.#keep(grant, Math.min(clock.now() + RETRY_AFTER, expiresAt));
      if (outcome) throw outcome;
      await pause(clock, LOOK_EVERY);
    }
    throw new SourceError("SOURCE_UNAVAILABLE", "Another process is still renewing the OAuth token.");
  }

  /** Undefined if another process has the lease, or has just used it. An error is a failure that may pass. */
  async #refreshIfFree(
    row: SourceAccount,
    grant: Grant,
  ): Promise<AccountCredentials | SourceError | undefined> {
    const { clock, db } = this.#context;
    const where = { id: row.id, generation: row.generation };
    const leasedUntil = new Date(clock.now() + LEASE);
    const lease = await db.sourceAccount.updateMany({
      where: { ...where, OR: [{ leasedUntil: null }, { leasedUntil: { lt: new Date(clock.now()) } }] },
      data: { leasedUntil },
    });
    if (lease.count === 0) return undefined;

    const answer = await refreshGrant(clock, this.#auth, grant).catch((error: SourceError) => error);
    if (isSourceError(answer) || !answer.tokens) {
      if (!isSourceError(answer) && endsGrant(grant, answer.refusal)) return this.#lapse(row);
      await db.sourceAccount.updateMany({ where: { ...where, leasedUntil }, data: { leasedUntil: null } });
      return isSourceError(answer) ? answer : refusalError(answer.refusal, "to renew the token");
    }

    const { tokens } = answer;
    const renewed = {
      ...tokens,
      server: grant.server,
      refreshToken: tokens.refreshToken ?? grant.refreshToken,
    };
    await this.#save(row, renewed);
    this.#refused = undefined;
    return this.#keep(renewed, renewed.renewAt ?? Number.POSITIVE_INFINITY);
  }

  /** The old refresh token may be spent by now, so a short loss of the database must not lose the new one. */
  async #save(row: SourceAccount, grant: Grant): Promise<void> {
    const { clock, db, keys } = this.#context;
    const data = {
      sealedGrant: sealGrant(keys, row, grant),
      generation: row.generation + 1,
      leasedUntil: null,
    };
    for (let attempt = 1; ; attempt++) {
      try {
        await db.sourceAccount.updateMany({ where: { id: row.id, generation: row.generation }, data });
        return;
      } catch (error) {
        if (attempt === SAVE_ATTEMPTS) throw error;
        await pause(clock, SECOND);
      }
    }
  }

  async #lapse({ id, generation, sourceId, userId }: SourceAccount): Promise<never> {
    await applyChange(this.#context, systemActor, async ({ db, record }) => {
      const { count } = await db.sourceAccount.updateMany({
        where: { id, generation },
        data: { sealedGrant: null, generation: generation + 1, leasedUntil: null },
      });
      if (count === 0) return;
      const { name } = await db.source.findUniqueOrThrow({ where: { id: sourceId } });
      record({ kind: "source.account_lapsed", data: { sourceId, name, userId } });
    });
    throw lapsed();
  }

  #keep({ accessToken, refreshToken, server }: Grant, until: number): AccountCredentials {
    const otherSecrets = [refreshToken, server.registration?.clientSecret].flatMap((secret) => secret ?? []);
    this.#known = { credentials: { accessToken, otherSecrets }, until };
    return this.#known.credentials;
  }
}

function lapsed(): SourceError {
  return new SourceError("ACCOUNT_NOT_CONNECTED", "The account has to be connected again.");
}
