import { RUN_TOKEN_PREFIX, readRunToken } from "@/lib/agents/runs";
import type { Run } from "@/lib/core/run";
import type { Keys } from "@/lib/crypto/keys";
import type { Snapshot } from "./snapshot";

const MOST_REMEMBERED = 10_000;

/** What a token says of itself. Only a snapshot can tell whether it still counts. */
export interface TokenContents {
  /** Of the agent's token: this very one, or the one that minted it. */
  tokenHash: string;
  run?: Run & { expiresAt: number };
}

/** Reads agents' tokens and run tokens. Those in use are remembered, which spares each call a digest or a decryption. */
export class KnownTokens {
  readonly #keys: Keys;
  readonly #inUse = new Map<string, TokenContents>();

  constructor(keys: Keys) {
    this.#keys = keys;
  }

  /** Only the token of an agent in the snapshot is remembered, so guesses cannot crowd the others out. */
  read(token: string, { agentsByTokenHash }: Snapshot): TokenContents {
    const known = this.#inUse.get(token);
    if (known) return known;

    const minted = token.startsWith(RUN_TOKEN_PREFIX) ? readRunToken(this.#keys, token) : undefined;
    const contents = { tokenHash: minted?.mintedBy ?? this.#keys.digest("token", token), run: minted?.run };
    if (agentsByTokenHash.has(contents.tokenHash)) {
      if (this.#inUse.size >= MOST_REMEMBERED) this.#inUse.clear();
      this.#inUse.set(token, contents);
    }
    return contents;
  }
}
