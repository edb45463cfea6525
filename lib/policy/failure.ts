/** Why a rule could not be evaluated. Only `code` is recorded, since a message may quote an argument. */
export class RuleFailure extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export interface Failure {
  code: string;
  message: string;
}

/** The CEL library's errors have a code and a summary too. */
export function toFailure(error: unknown): Failure {
  const { code, summary, message } = error as { code?: unknown; summary?: string; message?: string };
  return {
    code: typeof code === "string" && /^\w{1,40}$/.test(code) ? code : "error",
    message: summary ?? message ?? "",
  };
}
