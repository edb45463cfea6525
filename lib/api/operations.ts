import { z } from "zod";
import { runRequestSchema } from "@/lib/agents/runs";
import { decisionSchema } from "@/lib/approvals/decide";
import { approvalDetailSchema, approvalQuery, approvalSchema } from "@/lib/approvals/views";
import { dismissalSchema } from "@/lib/catalog/planted";
import { reviewSchema } from "@/lib/catalog/review";
import { toolQuery, toolSchema } from "@/lib/catalog/tool-views";
import { findingQuery, findingSchema } from "@/lib/flow/findings-views";
import { grantEventSchema } from "@/lib/insights/changes";
import { recordQuery } from "@/lib/insights/record-query";
import { traceQuery } from "@/lib/insights/trace-filters";
import { traceDetailSchema, traceSchema } from "@/lib/insights/trace-schemas";
import { jsonObjectSchema } from "@/lib/json/schema";
import { maskingViewSchema } from "@/lib/masking/admin/views";
import { callQuery, callRequestSchema, outcomeSchema } from "./calls";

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
  Run: z.object({ token: z.string(), expiresAt: z.iso.datetime() }),
  GrantedTools: z.object({ tools: z.array(jsonObjectSchema).describe("MCP tool definitions.") }),
  Approval: approvalSchema,
  ApprovalDetail: approvalDetailSchema,
  ApprovalPage: pageOf(approvalSchema),
  Decision: decisionSchema,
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
  GrantEvent: grantEventSchema,
  GrantEventPage: pageOf(grantEventSchema),
  Masking: maskingViewSchema,
  OpenApiDocument: z.record(z.string(), z.unknown()),
  Error: z.object({ error: z.object({ code: z.string(), message: z.string() }) }),
};

export type BodyName = keyof typeof bodies;

export interface Operation {
  /** The method, and the path below `/api/v1`. */
  route: `${"GET" | "POST"} /${string}`;
  summary: string;
  token: "agent" | "admin" | null;
  query?: z.ZodObject;
  headers?: z.ZodObject;
  body?: BodyName;
  answer: BodyName;
  /** What each refusal of its own means, by HTTP status. */
  refusals?: Record<number, string>;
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
  getCall: {
    route: "GET /calls/{id}",
    summary: "Fetch the outcome of one of this run's calls, by its id or its approval's.",
    token: "agent",
    query: callQuery,
    answer: "Call",
  },
  startRun: {
    route: "POST /runs",
    summary: "Mint a short-lived token for one end user.",
    token: "agent",
    body: "RunRequest",
    answer: "Run",
  },
  listGrantedTools: {
    route: "GET /tools",
    summary: "List the tools that this agent may call.",
    token: "agent",
    answer: "GrantedTools",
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
    summary: "Read an approval, with the exact arguments of its call.",
    token: "admin",
    answer: "ApprovalDetail",
  },
  decideApproval: {
    route: "POST /admin/approvals/{id}/decision",
    summary: "Approve or reject a held call.",
    token: "admin",
    body: "Decision",
    answer: "ApprovalDetail",
    refusals: { 409: "It is already settled, or the revision is stale." },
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
  listGrantEvents: {
    route: "GET /admin/grant-events",
    summary: "List changes to whitelists, the newest first.",
    token: "admin",
    query: recordQuery,
    answer: "GrantEventPage",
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
