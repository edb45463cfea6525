import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { resolveEdit, ruleEdit } from "@/lib/policy/edit";
import { ModelRules } from "@/lib/policy/model-rules";
import type { Verdict } from "@/lib/policy/rule";
import { decideModelCall, refuseModelCall } from "./model-call";
import { withRule } from "./try-call";

export interface ModelTrial {
  verdict: Verdict;
  /** What the agent is told, if no rule gets to see the call. */
  refusal?: string;
  rules: { name: string; shadow: boolean; outcome: string; detail?: string }[];
}

const trial = z.strictObject({
  agent: z.string().min(1, "is required"),
  model: z
    .string()
    .trim()
    .regex(/^[^/]+\/./, "must be provider/model"),
  userText: z.string(),
  tools: z.array(z.string()).default([]),
  maxTokens: z.int().min(1).optional(),
  subject: z.string().optional(),
  draft: ruleEdit,
});

/** Judges a request of one message, in which the guards found nothing, with an unsaved rule in force. Nothing is sent or spent. */
export async function tryModelCall(context: Context, actor: Actor, input: unknown): Promise<ModelTrial> {
  authorize(actor, "manage the policy");
  const { draft, subject, userText, tools, maxTokens, ...names } = parseInput(trial, input);
  const saved = await context.snapshots.confirmed();
  const snapshot = withRule(saved, resolveEdit({ keys: context.keys, actor }, saved.policy.rules, draft));
  const agent = [...snapshot.agents.values()].find(({ name }) => name === names.agent);
  if (!agent) throw notFound("agent");

  const [provider = "", model = ""] = names.model.split(/\/(.*)/s);
  const refused = refuseModelCall({ snapshot, agent }, { provider, model });
  if (refused) return { verdict: "deny", refusal: `${refused.code}: ${refused.message}`, rules: [] };

  const findings = { planted: [], masked: [] };
  const facts = {
    bytes: Buffer.byteLength(userText),
    messages: 1,
    stream: false,
    tools,
    userText,
    maxTokens,
    findings,
  };
  const call = { agent, run: { id: agent.id, subject }, provider, model, facts, now: context.clock.now() };
  const rules = new ModelRules(snapshot.policy, snapshot.policy.rulesForModel(provider, model, agent), call);
  await rules.readSpent(context);

  const { verdict, rulings } = decideModelCall(rules);
  return {
    verdict,
    rules: rulings.map(({ rule, outcome }, index) => ({
      name: rule.name,
      shadow: rule.shadow === true,
      outcome,
      detail: rules.evaluations[index]?.failure?.message,
    })),
  };
}
