import { z } from "zod";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/input";
import { toCsv } from "./csv";
import { readFatigue } from "./fatigue/fatigue";
import { readGrowth } from "./growth/growth";
import { readOverview } from "./overview/overview";
import { readScope } from "./scope";
import type { Sheet } from "./sheet";

const readers = { overview: readOverview, growth: readGrowth, fatigue: readFatigue };

const exportQuery = z.object({ dashboard: z.enum(["overview", "growth", "fatigue"]) });

/** One table of a dashboard, under the same filters and rights as its page. */
export async function exportSheet(context: Context, actor: Actor, query: unknown) {
  const { dashboard } = parseInput(exportQuery, query);
  const scope = await readScope(context, actor, dashboard, query);
  const sheets: Record<string, Sheet> = (await readers[dashboard](context, scope)).sheets;
  const { sheet } = parseInput(z.object({ sheet: z.enum(Object.keys(sheets)) }), query);
  return {
    fileName: `gatehouse-${dashboard}-${sheet}-${scope.range}.csv`,
    text: toCsv(sheets[sheet] as Sheet),
  };
}
