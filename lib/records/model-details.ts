/** A tool call that a model proposed, and what became of it then. */
export interface ProposalDetails {
  /** Left out if the catalog has no such tool. */
  tool?: string;
  traceId?: string;
  /** `cleared`, `passed` for a tool that the gate runs and judges itself, `hooked` for one that hooks judge, or why it was withheld. */
  status: string;
  code?: string;
  approvalId?: string;
}

/** What a trace keeps of a call to a model: counts, codes and digests, and no text. */
export interface ModelDetails {
  api?: string;
  stream?: true;
  /** It only counted the request's tokens. */
  countsOnly?: true;
  verdict?: string;
  /** Keyed. Equal for equal system prompts. */
  promptDigest?: string;
  /** The system prompt asks for visible reasoning. */
  asksForReasoning?: true;
  input?: { masked?: Record<string, number>; planted?: string[] };
  output?: {
    masked?: Record<string, number>;
    reasoningBlocks?: number;
    promptRuns?: number;
    restored?: number;
  };
  /** Over all attempts, as the provider counted them. */
  tokens?: { input: number; output: number; cached?: number };
  /** From sending the request to the provider's first event. */
  firstEventMicros?: number;
  /** The HTTP status of an error that the provider answered with. */
  providerStatus?: number;
  /** `name@version` of each, and `request` for the request's own schema. */
  contracts?: string[];
  attempts?: number;
  /** Why replies were rejected: error codes and declared paths. */
  rejections?: string[];
  proposals?: ProposalDetails[];
}
