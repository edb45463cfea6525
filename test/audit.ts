import { exportLog } from "@/lib/audit/export";
import type { Context } from "@/lib/context";
import { newId } from "@/lib/core/ids";
import type { Recorder } from "@/lib/records/recorder";

/** Changes the log as only someone with the database's own password can. */
export async function tamper({ db }: Context, sql: string) {
  await db.$executeRawUnsafe("ALTER TABLE records DISABLE TRIGGER records_append_only");
  await db.$executeRawUnsafe(sql);
}

export async function exportLines(context: Context): Promise<string[]> {
  const pages: string[] = [];
  await exportLog(context, { write: async (text) => void pages.push(text) });
  return pages.join("").trimEnd().split("\n");
}

/** One record for each letter: `c` for a call, and `g` for a grant, which retention keeps. */
export function writeRecords({ clock, recorder }: Context, letters: string, writer: Recorder = recorder) {
  const call = () => ({
    kind: "call.settled",
    status: "done",
    traceId: newId("call", clock.now()),
    agentId: "agt_1",
    runId: "agt_1",
    tool: "app__get",
  });
  return Promise.all(
    [...letters].map((letter, n) =>
      writer.append({
        ...(letter === "c" ? call() : { kind: "grant.added" }),
        data: { n, text: "홍\u2028" },
      }),
    ),
  );
}
