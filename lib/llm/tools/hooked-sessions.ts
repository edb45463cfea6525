import { CLAUDE_CODE } from "@/lib/catalog/coding/names";
import { prefixOf } from "@/lib/catalog/names";
import type { Context } from "@/lib/context";
import { MINUTE } from "@/lib/core/clock";
import type { Caller } from "@/lib/gate/authenticate";
import { readNotes, writeNotes } from "../notes";

/** In Claude Code's requests to its model. Its hooks get the same id as `session_id`. */
export const SESSION_HEADER = "x-claude-code-session-id";

const HEARD_WITHIN = 2 * MINUTE;

const subjectOf = ({ run }: Caller, session: string) => `hooked ${run.id} ${session}`;

function mayUseBoth({ agent, snapshot }: Caller): boolean {
  return snapshot.models.access.has(agent.id) && agent.whitelist.coversAnyUnder(prefixOf(CLAUDE_CODE));
}

/** Every request to the model follows a prompt or a tool call, so a session whose hooks are on was heard just before. */
export async function noteHookedSession(context: Context, caller: Caller, session: string): Promise<void> {
  if (mayUseBoth(caller))
    await writeNotes(context, new Map([[subjectOf(caller, session), {}]]), HEARD_WITHIN);
}

export async function isHookedSession(context: Context, caller: Caller, session: string): Promise<boolean> {
  if (!mayUseBoth(caller)) return false;
  const [note] = await readNotes(context, [subjectOf(caller, session)]);
  return note !== undefined;
}
