import { z } from "zod";
import { runRequestSchema } from "@/lib/agents/runs";
import { groupDecisionSchema, groupOutcomeSchema } from "@/lib/approvals/decide-group";
import { pauseRequestSchema, pausesSchema } from "@/lib/approvals/pause";
import { approvalDetailSchema, approvalQuery, approvalSchema, previewSchema } from "@/lib/approvals/schemas";
import { standingQuery, standingSchema } from "@/lib/approvals/standing/manage";
import { standingRequestSchema } from "@/lib/approvals/standing/request";
import {
  captureQuery,
  captureRequestSchema,
  captureSchema,
  captureWindowSchema,
  openedCaptureSchema,
} from "@/lib/audit/capture";
import { checkpointSchema } from "@/lib/audit/checkpoint";
import { erasureRequestSchema, erasureSchema } from "@/lib/audit/erasure";
import { checkpointKeySchema } from "@/lib/audit/views";
import type { ScopedRoute } from "@/lib/auth/scopes";
import { dismissalSchema } from "@/lib/catalog/planted";
import { reviewSchema } from "@/lib/catalog/review";
import { toolQuery, toolSchema } from "@/lib/catalog/tool-views";
import { drillResultsSchema } from "@/lib/drills/catch-rate";
import { drillSettingsSchema } from "@/lib/drills/schedule";
import { findingQuery, findingSchema } from "@/lib/flow/findings-views";
import { decisionWithEditSchema, editSchema } from "@/lib/gate/edit";
import { needSchema } from "@/lib/gate/requests/definition";
import { profileSchema } from "@/lib/hardening/profile";
import { grantEventQuery, grantEventSchema } from "@/lib/insights/grant-events";
import { traceQuery } from "@/lib/insights/trace-filters";
import { traceDetailSchema, traceSchema } from "@/lib/insights/trace-schemas";
import { jsonObjectSchema } from "@/lib/json/schema";
import { maskingViewSchema } from "@/lib/masking/admin/views";
import { exportedCaseSchema } from "@/lib/replay/export/export-case";
import { rangeSchema, replayRequestSchema, reportSchema } from "@/lib/replay/schemas";
import { suggestionsSchema } from "@/lib/replay/suggestions/schemas";
import { errorSchema, grantedToolsSchema, outcomeSchema, runSchema } from "@/lib/wire/calls";
import { inspectedResultSchema, judgementSchema, registeredToolsSchema } from "@/lib/wire/client-calls";
import { requestOutcomeSchema } from "@/lib/wire/tool-requests";
import { callQuery, callRequestSchema } from "./calls";
import { clientCallSchema, clientResultSchema, clientToolsSchema } from "./client-calls";

const pageOf = (item: z.ZodType) =>
  z.object({
    items: z.array(item),
    next: z.string().nullable().describe("Pass it as `cursor` for the following page. Null on the last."),
  });

/** The bodies of requests and answers, by the names that a generated client gives them. */
export const bodies = {
  CallRequest: callRequestSchema,
  Call: outcomeSchema,
  RunRequest: runRequestSchema,
  Run: runSchema,
  GrantedTools: grantedToolsSchema,
  ClientTools: clientToolsSchema,
  RegisteredTools: registeredToolsSchema,
  ClientCall: clientCallSchema,
  Judgement: judgementSchema,
  ClientResult: clientResultSchema,
  InspectedResult: inspectedResultSchema,
  HookProfile: profileSchema,
  Approval: approvalSchema,
  ApprovalDetail: approvalDetailSchema,
  ApprovalPage: pageOf(approvalSchema),
  Decision: decisionWithEditSchema,
  Edit: editSchema,
  Revealed: previewSchema.extend({ revision: z.number().int() }),
  GroupDecision: groupDecisionSchema,
  GroupOutcome: groupOutcomeSchema,
  StandingRequest: standingRequestSchema,
  StandingApproval: standingSchema,
  StandingApprovalPage: pageOf(standingSchema),
  PauseRequest: pauseRequestSchema,
  Pauses: pausesSchema,
  DrillSettings: drillSettingsSchema,
  Drills: drillResultsSchema.extend(drillSettingsSchema.shape),
  Tool: toolSchema,
  ToolDetail: toolSchema.extend({
    definition: jsonObjectSchema.nullable().describe("The accepted definition."),
    offeredDefinition: jsonObjectSchema.nullable().describe("What the source offers instead."),
  }),
  ToolPage: pageOf(toolSchema),
  Review: reviewSchema,
  ToolDismissal: dismissalSchema,
  Finding: findingSchema,
  FindingPage: pageOf(findingSchema),
  Trace: traceSchema,
  TraceDetail: traceDetailSchema,
  TracePage: pageOf(traceSchema),
  HookInput: jsonObjectSchema.describe("What the host hands to a hook."),
  HookReply: jsonObjectSchema.describe("In the host's format. Empty if the gate has no objection."),
  ToolRequest: needSchema,
  ToolRequestOutcome: requestOutcomeSchema,
  TestCase: exportedCaseSchema,
  ReplayRequest: replayRequestSchema,
  Replay: reportSchema,
  Suggestions: suggestionsSchema,
  GrantEvent: grantEventSchema,
  GrantEventPage: pageOf(grantEventSchema),
  Checkpoint: checkpointSchema,
  CheckpointKey: checkpointKeySchema,
  ErasureRequest: erasureRequestSchema,
  Erasure: erasureSchema,
  CaptureRequest: captureRequestSchema,
  CaptureWindow: captureWindowSchema,
  Capture: captureSchema,
  CapturePage: pageOf(captureSchema),
  OpenedCapture: openedCaptureSchema,
  Masking: maskingViewSchema,
  OpenApiDocument: z.record(z.string(), z.unknown()),
  Error: errorSchema,
};

export type BodyName = keyof typeof bodies;

/** `route` is the method, and the path below `/api/v1`. An admin route must have a scope in lib/auth/scopes.ts. */
type Access =
  | { token: "admin"; route: ScopedRoute }
  | { token: "agent" | null; route: `${"GET" | "POST" | "DELETE"} /${string}` };

export type Operation = Access & {
  summary: string;
  query?: z.ZodObject;
  headers?: z.ZodObject;
  body?: BodyName;
  answer: BodyName;
  /** What each refusal of its own means, by HTTP status. */
  refusals?: Record<number, string>;
};

function hookOperation(route: Operation["route"], host: string): Operation {
  const summary = `Serve a hook of ${host}. Every refusal, that of a token too, answers 200.`;
  return { route, summary, token: "agent", body: "HookInput", answer: "HookReply" };
}

export const operations: Record<string, Operation> = {
  callTool: {
    route: "POST /calls",
    summary: "Call a tool. A judged call answers 200 whatever its status.",
    token: "agent",
    headers: z.object({
      "Idempotency-Key": z.string().optional().describe("A run's requests that share it are one call."),
    }),
    body: "CallRequest",
    answer: "Call",
    refusals: { 429: "The run has too many calls in flight or waiting for approval." },
  },
  claudeCodeHook: hookOperation("POST /hooks/claude-code", "Claude Code"),
  codexHook: hookOperation("POST /hooks/codex", "Codex"),
  geminiHook: hookOperation("POST /hooks/gemini", "Gemini CLI"),
  getCall: {
    route: "GET /calls/{id}",
    summary: "Fetch the outcome of one of this run's calls, by its id or its approval's.",
    token: "agent",
    query: callQuery,
    answer: "Call",
  },
  withdrawCall: {
    route: "DELETE /calls/{id}",
    summary: "Withdraw a held call that has not started. Any other is answered as it stands.",
    token: "agent",
    answer: "Call",
  },
  startRun: {
    route: "POST /runs",
    summary: "Mint a short-lived token for one end user.",
    token: "agent",
    body: "RunRequest",
    answer: "Run",
  },
  requestTool: {
    route: "POST /tool-requests",
    summary: "Ask for a tool by saying what it should do.",
    token: "agent",
    body: "ToolRequest",
    answer: "ToolRequestOutcome",
    refusals: { 403: "The agent or the gate is paused.", 429: "The agent has too many requests waiting." },
  },
  listGrantedTools: {
    route: "GET /tools",
    summary: "List the tools that this agent may call.",
    token: "agent",
    answer: "GrantedTools",
  },
  getHookProfile: {
    route: "GET /hooks/claude-code/profile",
    summary: "Read what Claude Code's own settings need to know of this agent's policy.",
    token: "agent",
    answer: "HookProfile",
  },
  registerClientTools: {
    route: "POST /client-tools",
    summary: "Register tools that the caller runs itself. Nothing changes for those that are known.",
    token: "agent",
    body: "ClientTools",
    answer: "RegisteredTools",
    refusals: { 403: "The source is neither the agent's own nor a client source whose tools it is granted." },
  },
  judgeClientCall: {
    route: "POST /client-calls",
    summary: "Ask to run a registered tool. Run it only if `cleared`. While `pending`, send the same again.",
    token: "agent",
    body: "ClientCall",
    answer: "Judgement",
    refusals: { 429: "The run has too many calls in flight or waiting for approval." },
  },
  reportClientResult: {
    route: "POST /client-results",
    summary: "Report what a cleared call returned, and get what the model may read.",
    token: "agent",
    body: "ClientResult",
    answer: "InspectedResult",
    refusals: { 413: "The request is over the limit resultBytes." },
  },
  listApprovals: {
    route: "GET /admin/approvals",
    summary: "List approvals.",
    token: "admin",
    query: approvalQuery,
    answer: "ApprovalPage",
  },
  getApproval: {
    route: "GET /admin/approvals/{id}",
    summary: "Read an approval, with its call's masked arguments and effect.",
    token: "admin",
    answer: "ApprovalDetail",
  },
  decideApproval: {
    route: "POST /admin/approvals/{id}/decision",
    summary: "Approve or reject a held call. An approval may also edit it, or allow like calls.",
    token: "admin",
    body: "Decision",
    answer: "ApprovalDetail",
    refusals: { 409: "It is already settled, or the revision is stale." },
  },
  editApproval: {
    route: "POST /admin/approvals/{id}/edit",
    summary: "Edit a held call's arguments without approving it.",
    token: "admin",
    body: "Edit",
    answer: "ApprovalDetail",
    refusals: { 409: "It is already settled, or the revision is stale." },
  },
  revealApproval: {
    route: "POST /admin/approvals/{id}/reveal",
    summary: "Read a request with its personal data unmasked. The audit log records it.",
    token: "admin",
    answer: "Revealed",
    refusals: { 409: "It is already settled." },
  },
  proposeStandingApproval: {
    route: "GET /admin/approvals/{id}/standing-proposal",
    summary: "Get a `standing` to start from, for this request's decision.",
    token: "admin",
    answer: "StandingRequest",
    refusals: { 409: "It is already settled." },
  },
  decideGroup: {
    route: "POST /admin/group-decisions",
    summary: "Approve or reject like requests in one step.",
    token: "admin",
    body: "GroupDecision",
    answer: "GroupOutcome",
  },
  listStandingApprovals: {
    route: "GET /admin/standing-approvals",
    summary: "List standing approvals, the newest first.",
    token: "admin",
    query: standingQuery,
    answer: "StandingApprovalPage",
  },
  revokeStandingApproval: {
    route: "DELETE /admin/standing-approvals/{id}",
    summary: "Revoke a standing approval.",
    token: "admin",
    answer: "StandingApproval",
  },
  getPauses: {
    route: "GET /admin/pauses",
    summary: "Read what is paused.",
    token: "admin",
    answer: "Pauses",
  },
  setPaused: {
    route: "POST /admin/pauses",
    summary: "Pause or resume a source, or everything.",
    token: "admin",
    body: "PauseRequest",
    answer: "Pauses",
  },
  getDrills: {
    route: "GET /admin/drills",
    summary: "Read how often drills come, and the catch rates of the last 90 days.",
    token: "admin",
    answer: "Drills",
  },
  setDrills: {
    route: "POST /admin/drills",
    summary: "Turn drills on or off.",
    token: "admin",
    body: "DrillSettings",
    answer: "Drills",
  },
  listTools: {
    route: "GET /admin/tools",
    summary: "List the catalog, in order of name.",
    token: "admin",
    query: toolQuery,
    answer: "ToolPage",
  },
  getTool: {
    route: "GET /admin/tools/{id}",
    summary: "Read a tool, with its accepted and its offered definition.",
    token: "admin",
    answer: "ToolDetail",
  },
  reviewTool: {
    route: "POST /admin/tools/{id}/review",
    summary: "Accept or refuse a new or changed definition.",
    token: "admin",
    body: "Review",
    answer: "ToolDetail",
    refusals: { 409: "There is nothing to review, or the definition has changed again." },
  },
  dismissToolFinding: {
    route: "POST /admin/tools/{id}/dismissal",
    summary: "Dismiss what was found in a tool's accepted definition.",
    token: "admin",
    body: "ToolDismissal",
    answer: "ToolDetail",
    refusals: { 409: "There is nothing to dismiss, or that is not the accepted definition." },
  },
  listFindings: {
    route: "GET /admin/findings",
    summary: "List planted instructions that were found in results, the newest first.",
    token: "admin",
    query: findingQuery,
    answer: "FindingPage",
  },
  dismissFinding: {
    route: "POST /admin/findings/{id}/dismissal",
    summary: "Dismiss a finding, and the same passages wherever its tool gives them again.",
    token: "admin",
    answer: "Finding",
    refusals: { 409: "It is already dismissed." },
  },
  listTraces: {
    route: "GET /admin/traces",
    summary: "List calls, the most recently active first.",
    token: "admin",
    query: traceQuery,
    answer: "TracePage",
  },
  getTrace: {
    route: "GET /admin/traces/{id}",
    summary: "Read the records of one call, by the call's id.",
    token: "admin",
    answer: "TraceDetail",
  },
  exportTestCase: {
    route: "GET /admin/traces/{id}/case",
    summary: "Write a trace as a case for `gatehouse policy test`.",
    token: "admin",
    answer: "TestCase",
    refusals: { 409: "Its agent or its tool does not exist." },
  },
  replayRules: {
    route: "POST /admin/replays",
    summary: "Run rules over recorded calls, by default of the last 7 days. Closing the connection stops it.",
    token: "admin",
    body: "ReplayRequest",
    answer: "Replay",
  },
  suggestRules: {
    route: "GET /admin/suggestions",
    summary:
      "Find the narrow rules that would have removed the most prompts, by default in the last 30 days.",
    token: "admin",
    query: rangeSchema,
    answer: "Suggestions",
  },
  listGrantEvents: {
    route: "GET /admin/grant-events",
    summary: "List the tools that agents gained and lost, the newest first.",
    token: "admin",
    query: grantEventQuery,
    answer: "GrantEventPage",
  },
  makeCheckpoint: {
    route: "POST /admin/checkpoints",
    summary: "Sign a checkpoint of every chain's head.",
    token: "admin",
    answer: "Checkpoint",
  },
  getLatestCheckpoint: {
    route: "GET /admin/checkpoints/latest",
    summary: "Read the latest checkpoint, to keep it away from the database.",
    token: "admin",
    refusals: { 404: "None has been signed yet." },
    answer: "Checkpoint",
  },
  getCheckpointKey: {
    route: "GET /admin/checkpoints/key",
    summary: "Read the public key that checks checkpoints, and its fingerprint.",
    token: "admin",
    answer: "CheckpointKey",
  },
  erasePayloads: {
    route: "POST /admin/erasures",
    summary: "Erase the payloads of a trace, a run or an agent. The records stay.",
    token: "admin",
    body: "ErasureRequest",
    refusals: { 404: "No call of it is recorded." },
    answer: "Erasure",
  },
  setCapture: {
    route: "POST /admin/agents/{id}/capture",
    summary: "Start or end raw capture of an agent's calls.",
    token: "admin",
    body: "CaptureRequest",
    answer: "CaptureWindow",
  },
  listCaptures: {
    route: "GET /admin/captures",
    summary: "List raw captures without their contents, the newest first.",
    token: "admin",
    query: captureQuery,
    answer: "CapturePage",
  },
  openCapture: {
    route: "POST /admin/captures/{id}/opening",
    summary: "Read a call's raw arguments and result. The opening is recorded first.",
    token: "admin",
    answer: "OpenedCapture",
  },
  getMasking: {
    route: "GET /admin/masking",
    summary: "Read the masking settings. Words and exceptions are only counted.",
    token: "admin",
    answer: "Masking",
  },
  getOpenApiDocument: {
    route: "GET /openapi.json",
    summary: "Read this document.",
    token: null,
    answer: "OpenApiDocument",
  },
};
