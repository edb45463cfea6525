import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { getTrace, listTraces } from "@/lib/insights/traces";

/** The ids of two traces. Both are undefined until the agent has tried to share the VIP customers. */
export interface OpeningScene {
  query?: string;
  post?: string;
}

export async function findOpeningScene(context: Context, actor: Actor): Promise<OpeningScene> {
  const refusedPosts = { tool: "partner-chat__post", status: "denied", flow: "stopped", limit: 1 };
  const [post] = (await listTraces(context, actor, refusedPosts)).items;
  if (!post) return {};

  const causes = (await getTrace(context, actor, post.id)).records.flatMap(({ flow }) => flow?.from ?? []);
  return { post: post.id, query: causes.find(({ concern }) => concern === "read_personal_data")?.traceId };
}
