import { toRoute } from "@/lib/http/route";
import { LLM_ROUTE, llmEndpoint } from "@/lib/llm/endpoint";

// Next gives the path as a list, with its version still in it.
const route = toRoute((context, request) =>
  llmEndpoint(context, { ...request, params: LLM_ROUTE.exec(request.path)?.groups ?? {} }),
);

export { route as GET, route as POST };
