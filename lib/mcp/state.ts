import type { Context } from "@/lib/context";
import { packageVersion } from "@/lib/core/package-root";
import { Roster } from "@/lib/core/roster";
import type { ChangeListener } from "./changes";
import type { Exchange } from "./exchange";
import { ListedDefinitions } from "./listed-definitions";
import { Mail, type OutletEvent } from "./mail";
import type { OpenQuestion } from "./questions-legacy";
import type { ParkedQuestions } from "./questions-modern";
import type { KnownClaims } from "./resources/claims";
import { Sessions } from "./sessions";

/** What the MCP adapter of one process is serving right now, and what it has cached. No session depends on it. */
export class McpState {
  readonly serverInfo = { name: "gatehouse", version: packageVersion() };
  readonly sessions: Sessions;
  readonly mail: Mail;
  readonly definitions = new ListedDefinitions();
  /** Requests that await their response. */
  readonly exchanges = new Roster<Exchange>();
  /** Streams that await changes of lists, by run. */
  readonly listeners = new Map<string, Set<ChangeListener>>();
  /** Questions that legacy clients have yet to answer, by request id. */
  readonly questions = new Map<string, OpenQuestion>();
  /** Calls that await a modern client's answers, by the ticket in their `requestState`. */
  readonly parked = new Map<string, ParkedQuestions>();
  /** This end of each request that one process serves for another. */
  readonly links = new Map<string, (event: OutletEvent) => void>();
  /** The URIs that each source has shown to each run. */
  readonly claims = new Map<string, KnownClaims>();

  constructor(context: Pick<Context, "processId" | "db" | "keys" | "log">) {
    this.sessions = new Sessions(context.keys);
    this.mail = new Mail(context);
  }
}
