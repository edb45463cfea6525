// Browser code may import this file.

/** Requests are alike if they have the same agent, tool and reasons. */
export function likeKeyOf(call: { agentId: string; tool: string }, reasons: string[]): string {
  return [call.agentId, call.tool, ...[...reasons].sort()].join(" ");
}

/** Each group stands where its first request did. */
export function groupLike<Request extends { likeKey: string }>(requests: Request[]): Request[][] {
  const groups = new Map<string, Request[]>();
  for (const request of requests) {
    if (!groups.has(request.likeKey)) groups.set(request.likeKey, []);
    groups.get(request.likeKey)?.push(request);
  }
  return [...groups.values()];
}
