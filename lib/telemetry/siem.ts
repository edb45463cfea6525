import { findChainEnds, readChain } from "@/lib/audit/stored-log";
import type { Context } from "@/lib/context";
import { MINUTE, SECOND } from "@/lib/core/clock";
import type { Transaction } from "@/lib/db/client";
import { isDeliveryFailure } from "@/lib/notifications/attempt";
import { post } from "@/lib/notifications/post";
import { signedHeaders } from "@/lib/notifications/webhook";
import type { SiemSettings } from "./settings";

const ANSWER_WITHIN = 15 * SECOND;
const LONGEST_PAUSE = MINUTE;

interface Backlog {
  chain: string;
  after: number;
  through: number;
}

/** Each chain's `seq` commits in order, so a mark for each chain misses nothing. The oldest chain comes first. */
export async function findUnexported(db: Transaction): Promise<Backlog[]> {
  const marks = new Map((await db.exportedChain.findMany()).map(({ chain, seq }) => [chain, seq]));
  const chains = [...(await findChainEnds(db))].reverse();
  const backlogs = chains.map(([chain, through]) => ({ chain, after: marks.get(chain) ?? 0, through }));
  return backlogs.filter(({ after, through }) => after < through);
}

/** Sends every record to the SIEM at least once. Any number of processes may run one; they take turns. */
export class SiemExport {
  readonly #context: Context;
  readonly #settings: SiemSettings;
  #pause = 0;
  #resumeAt = 0;

  constructor(context: Context, settings: SiemSettings) {
    this.#context = context;
    this.#settings = settings;
  }

  /** Never rejects. After a failure it does nothing for a while, and then goes on where it stopped. */
  async sendWhatIsNew(): Promise<void> {
    const { clock, db, log, stopping } = this.#context;
    if (clock.now() < this.#resumeAt) return;
    try {
      for (const backlog of await findUnexported(db)) {
        while (!stopping.aborted && (await this.#sendPage(backlog)));
      }
    } catch (error) {
      if (this.#pause === 0 && !stopping.aborted) log.error("Exporting records", error);
      const asked = (isDeliveryFailure(error) && error.advice.quietMs) || 0;
      this.#pause = Math.min(Math.max(2 * this.#pause, SECOND), LONGEST_PAUSE);
      this.#resumeAt = clock.now() + Math.max(this.#pause, asked);
    }
  }

  /** Tells whether there is more. The mark moves only once the receiver has acknowledged the page. */
  #sendPage({ chain, through }: Backlog): Promise<boolean> {
    const send = async (db: Transaction) => {
      const [{ isOurs }] = await db.$queryRaw<[{ isOurs: boolean }]>`
        SELECT pg_try_advisory_xact_lock(hashtext('exported_chains'), hashtext(${chain})) AS "isOurs"`;
      if (!isOurs) return false;

      const after = (await db.exportedChain.findUnique({ where: { chain } }))?.seq ?? 0;
      const first = await readChain(db, chain, { after, through }).next();
      const page = first.done ? [] : first.value;
      const seq = page.at(-1)?.seq;
      if (seq === undefined) return false;

      await this.#post(`${chain}_${after + 1}_${seq}`, `[${page.map(({ text }) => text).join(",")}]`);
      await db.exportedChain.upsert({ where: { chain }, create: { chain, seq }, update: { seq } });
      if (this.#pause > 0) this.#context.log.info("Records reach the SIEM again.");
      this.#pause = 0;
      return seq < through;
    };
    return this.#context.db.$transaction(send, { timeout: 2 * ANSWER_WITHIN });
  }

  async #post(id: string, body: string): Promise<void> {
    const { url, secret, authorization } = this.#settings;
    const { clock, stopping } = this.#context;
    const headers = {
      ...signedHeaders({ id, body, secret }, clock.now()),
      ...(authorization && { authorization }),
    };
    const attempt = new AbortController();
    const giveUp = () => attempt.abort();
    const cancel = clock.after(ANSWER_WITHIN, giveUp);
    stopping.addEventListener("abort", giveUp);
    try {
      await post({ receiver: "The SIEM", url, headers, body, signal: attempt.signal });
    } finally {
      cancel();
      stopping.removeEventListener("abort", giveUp);
    }
  }
}
