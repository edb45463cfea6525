const httpStatuses = {
  INVALID_REQUEST: 400,
  IDEMPOTENCY_KEY_REUSED: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  HOST_NOT_ALLOWED: 403,
  ORIGIN_NOT_ALLOWED: 403,
  NOT_FOUND: 404,
  METHOD_NOT_ALLOWED: 405,
  CONFLICT: 409,
  REQUEST_TOO_LARGE: 413,
  UNSUPPORTED_MEDIA_TYPE: 415,
  TOO_MANY_CALLS: 429,
  TOO_MANY_PENDING: 429,
  TOO_MANY_ATTEMPTS: 429,
  INTERNAL_ERROR: 500,
  SETUP_FAILED: 500,
  GATE_UNAVAILABLE: 503,
} as const;

export type ErrorCode = keyof typeof httpStatuses;

/** A failure whose message is written for whoever asked: it names the cause and holds no payload. */
export class GatehouseError extends Error {
  override readonly name = "GatehouseError";
  readonly code: ErrorCode;
  readonly httpStatus: number;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.httpStatus = httpStatuses[code];
  }
}

/** Checks the name because this module loads twice, which defeats `instanceof`. */
export function isGatehouseError(error: unknown): error is GatehouseError {
  return error instanceof Error && error.name === "GatehouseError";
}

export function notFound(what: string): GatehouseError {
  return new GatehouseError("NOT_FOUND", `There is no such ${what}.`);
}

/** Something that whoever runs Gatehouse must put right before it can start. */
export function setupFailed(message: string): GatehouseError {
  return new GatehouseError("SETUP_FAILED", message);
}

export const FORM_TOO_LARGE = "Gatehouse could not read this request. A form may hold at most 1 MB.";
