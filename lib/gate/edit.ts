import { submitBallot } from "@/lib/approvals/decide";
import { type Ballot, channelOf, decisionSchema, revisionSeen } from "@/lib/approvals/decision";
import { type HeldRequest, readRequest } from "@/lib/approvals/held-call";
import { requirementsOf } from "@/lib/approvals/requirements";
import { type Revision, revise } from "@/lib/approvals/revise";
import { maskedView, revealedView } from "@/lib/approvals/shown";
import { readUndecided, type Undecided } from "@/lib/approvals/undecided";
import { unmaskEdit } from "@/lib/approvals/unmask-edit";
import type { VoteOutcome } from "@/lib/approvals/vote";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { GatehouseError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { isSameJson } from "@/lib/json/canonical";
import { jsonObjectSchema } from "@/lib/json/schema";
import { type JsonObject, memberOf } from "@/lib/json/value";
import { proposalOf } from "./held-request";
import { type Judgement, judge } from "./judge";
import { liveLookups } from "./lookups";
import { answerWith, describeIssues } from "./messages";
import { previewOf, questionOf } from "./question";
import { grantRequest, isToolRequest, pickSchema } from "./requests/grant-request";
import { Stopwatch } from "./stopwatch";

const editedArguments = jsonObjectSchema.describe(
  "All of the call's arguments. A masked value that is left as it was shown keeps its real one.",
);

export const editSchema = decisionSchema.pick({ revision: true }).extend({ arguments: editedArguments });

export const decisionWithEditSchema = decisionSchema
  .extend({ arguments: editedArguments.optional(), ...pickSchema.shape })
  .refine((input) => input.decision === "approve" || !input.arguments, {
    path: ["arguments"],
    error: "goes only with the decision approve",
  });

/** Approves or rejects a request, after editing it if `arguments` are given. A refusal changes nothing. */
export async function submitDecision(
  context: Context,
  actor: Actor,
  id: string,
  input: unknown,
  channel = channelOf(actor),
): Promise<VoteOutcome> {
  const { arguments: edited, tool, duration, ...decision } = parseInput(decisionWithEditSchema, input);
  const ballot = { ...decision, actor, channel };
  if (await isToolRequest(context, id)) {
    if (edited || ballot.standing) {
      throw new GatehouseError(
        "INVALID_REQUEST",
        "A request for a tool takes tool and duration, not arguments or standing.",
      );
    }
    if (ballot.decision === "approve") return grantRequest(context, id, ballot, { tool, duration });
  } else if (tool !== undefined || duration !== undefined) {
    throw new GatehouseError("INVALID_REQUEST", "tool and duration go only with a request for a tool.");
  }
  if (!edited) return submitBallot(context, id, ballot);

  const approval = await readUndecided(context, context.db, actor, { id, revision: revisionSeen(ballot) });
  const edit = await judgeEdit(context, approval, edited);
  if (edit === CAUGHT) return catchDrill(context, id, ballot);
  if (edit?.sideEffects.length) {
    throw new GatehouseError(
      "CONFLICT",
      `With this edit, the rules give ${edit.sideEffects.join(", ")} another value. Edit without approving, and look again.`,
    );
  }
  return submitBallot(context, id, { ...ballot, revision: approval.revision }, edit);
}

/** Edits a request without approving it, so that its new preview can be seen first. Returns its revision. */
export async function editApproval(
  context: Context,
  actor: Actor,
  id: string,
  input: unknown,
): Promise<number> {
  const { arguments: edited, revision } = parseInput(editSchema, input);
  const approval = await readUndecided(context, context.db, actor, { id, revision });
  const edit = await judgeEdit(context, approval, edited);
  if (edit === CAUGHT) await catchDrill(context, id, { actor, channel: channelOf(actor) });
  if (!edit || edit === CAUGHT) return approval.revision;
  await context.recorder.transaction((transaction) => revise(context, transaction, actor, edit));
  return approval.revision + 1;
}

/** A drill is never judged or previewed. Whoever changes one has caught it. */
const CAUGHT = "caught";

function catchDrill(context: Context, id: string, ballot: Omit<Ballot, "decision">): Promise<VoteOutcome> {
  return submitBallot(context, id, { ...ballot, decision: "reject" });
}

interface JudgedEdit extends Revision {
  /** The arguments that the person left alone, and that would now run with another value. */
  sideEffects: string[];
}

/** Judges and previews the edited call as if the agent had made it. Undefined if nothing was changed. */
async function judgeEdit(
  context: Context,
  approval: Undecided,
  edited: JsonObject,
): Promise<JudgedEdit | typeof CAUGHT | undefined> {
  const request = await readRequest(context.keys, context.db, approval.callId);
  const before = proposalOf(approval.call, request);
  const { args, untouched } = asProposed(context, request, edited);
  if (isSameJson(args, before.arguments)) return undefined;
  if (approval.call.drill) return CAUGHT;

  const proposal = { ...before, arguments: args, editedFrom: before.editedFrom ?? before.arguments };
  const snapshot = await context.snapshots.confirmed();
  const judgement = await judge(liveLookups(context), snapshot, proposal, new Stopwatch());
  const { call } = judgement;
  if (!call) throw refusalOf(judgement);
  if (call.offer.pin !== approval.call.pin) {
    throw new GatehouseError("CONFLICT", "The tool has changed since this call was held.");
  }

  const judged = { proposal, judgement, call };
  const question = questionOf(context, judged, await previewOf(context, judged));
  // Someone who revealed the request has written its restored values out, and others still must not see them.
  question.request.restorations = { ...request.restorations, ...call.restorations };
  if (question.reasons.length === 0) {
    // Nothing holds the edited call, but it must not run before someone says so. The editor's word is enough.
    const own = requirementsOf(approval).filter((_, position) => position === approval.countsFor[0]);
    question.reasons = ["edited"];
    question.requirements = own.map((requirement) => ({ ...requirement, quorum: 1 }));
  }
  const sideEffects = [...untouched].filter(
    (name) => !isSameJson(request.arguments[name], memberOf(call.arguments, name)),
  );
  const of = { id: approval.id, revision: approval.revision };
  return { of, question, editedDigest: judgement.argumentsDigest, sideEffects };
}

/** People edit the arguments as they would run. What the gate put there, and they left alone, it puts there again. */
function asProposed(context: Context, request: HeldRequest, edited: JsonObject) {
  const { arguments: asRun, proposedArguments: proposed = asRun } = request;
  const seen = [maskedView(context, request.restorations)(asRun), revealedView(context)(asRun)];
  const wanted = unmaskEdit(edited, asRun, seen);
  const untouched = new Set(
    Object.keys(wanted).filter((name) => isSameJson(wanted[name], memberOf(asRun, name))),
  );
  const members = Object.entries(wanted).flatMap(([name, value]) => {
    if (!untouched.has(name)) return [[name, value]];
    return Object.hasOwn(proposed, name) ? [[name, proposed[name]]] : [];
  });
  return { args: Object.fromEntries(members) as JsonObject, untouched };
}

function refusalOf({ decision: { code, rulings }, issues }: Judgement): GatehouseError {
  const rules = rulings.filter(({ rule, verdict }) => verdict === "deny" && !rule.shadow);
  const cause =
    describeIssues(issues) ||
    rules.map(({ rule }) => `The rule “${rule.name}” denies it.`).join(" ") ||
    answerWith("denied", code).message;
  return new GatehouseError(
    "INVALID_REQUEST",
    `The edit was refused (${code}), and nothing was changed. ${cause}`,
  );
}
