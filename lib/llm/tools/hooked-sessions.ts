import { CLAUDE_CODE } from "@/lib/catalog/coding/names";
import { prefixOf } from "@/lib/catalog/names";
import type { Context } from "@/lib/context";
import type { Caller } from "@/lib/gate/authenticate";
import { readNotes, writeNotes } from "../notes";

/** In Claude Code's requests to its model. Its hooks get the same id as `session_id`. */
export const SESSION_HEADER = "x-claude-code-session-id";

const subjectOf = ({ run }: Caller, session: string) => `hooked ${run.id} ${session}`;

function mayUseBoth({ agent, snapshot }: Caller): boolean {
  return snapshot.models.access.has(agent.id) && agent.whitelist.coversAnyUnder(prefixOf(CLAUDE_CODE));
}

/** A prompt reaches the hook before it reaches the model, and so shows that this session's hooks are on. */
export async function noteHookedSession(context: Context, caller: Caller, session: string): Promise<void> {
  if (mayUseBoth(caller)) await writeNotes(context, new Map([[subjectOf(caller, session), {}]]));
}

export async function isHookedSession(context: Context, caller: Caller, session: string): Promise<boolean> {
  if (!mayUseBoth(caller)) return false;
  const [note] = await readNotes(context, [subjectOf(caller, session)]);
  return note !== undefined;
}
