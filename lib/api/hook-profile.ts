import { profileOf } from "@/lib/hardening/agent-profile";
import { agentEndpoint } from "@/lib/http/endpoint";
import { jsonReply } from "@/lib/http/exchange";

export const getHookProfile = agentEndpoint(async (_context, _request, { snapshot, agent }) =>
  jsonReply(profileOf(snapshot, agent)),
);
