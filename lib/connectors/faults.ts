import { isSourceError, SourceError, type SourceFault } from "./connector";

export const unavailable = (message: string): SourceFault => ({ code: "SOURCE_UNAVAILABLE", message });
export const misbehaved = (message: string): SourceFault => ({ code: "SOURCE_MISBEHAVED", message });
export const timedOut = (message: string): SourceFault => ({ code: "SOURCE_TIMEOUT", message });
export const cancelled = (message: string): SourceFault => ({ code: "CALL_CANCELLED", message });

export function tooLarge(limitBytes: number): SourceFault {
  return {
    code: "RESULT_TOO_LARGE",
    message: `The source's answer is larger than the resultBytes limit of ${limitBytes} bytes.`,
  };
}

export function toError({ code, message }: SourceFault): SourceError {
  return new SourceError(code, message);
}

/** A system error's code, such as ECONNREFUSED. Its message may name a host or a path, so it is never used. */
export function systemCodeOf(error: unknown): string {
  const code = error instanceof Error && "code" in error ? String(error.code) : "";
  return /^[A-Z][A-Z\d_]{1,60}$/.test(code) ? code : "unknown cause";
}

const NETWORK_CAUSES: [code: RegExp, explanation: string][] = [
  [/^ECONNREFUSED$/, "Nothing is listening at the source's address"],
  [/^(ENOTFOUND|EAI_AGAIN)$/, "The source's host name could not be resolved"],
  [/CERT|^UNABLE_TO_VERIFY/, "The source's TLS certificate is not trusted"],
  [/SSL|TLS|^EPROTO$/, "The TLS handshake with the source failed"],
  [/^(ECONNRESET|EPIPE|UND_ERR_SOCKET)$/, "The source closed the connection"],
  [/^(ETIMEDOUT|UND_ERR_CONNECT_TIMEOUT|E(HOST|NET)UNREACH)$/, "The source's address could not be reached"],
  [/^HPE_/, "The source's answer is not valid HTTP"],
];

export function networkFault(error: unknown): SourceFault {
  if (isSourceError(error)) return error.fault;
  const code = systemCodeOf(error);
  const explanation = NETWORK_CAUSES.find(([pattern]) => pattern.test(code))?.[1];
  return unavailable(`${explanation ?? "The connection to the source failed"} (${code}).`);
}

export function statusFault(status: number): SourceFault {
  return unavailable(`The source answered HTTP ${status}.${adviceOn(status)}`);
}

function adviceOn(status: number): string {
  if (status === 401 || status === 403) return " Check the credentials in its headers.";
  if (status === 404 || status === 405) return " Check the path of its URL.";
  if (status >= 300 && status < 400) return " Gatehouse does not follow this redirect: set the final URL.";
  return "";
}
