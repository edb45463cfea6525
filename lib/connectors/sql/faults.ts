import { SourceError } from "../connector";
import { networkFault, systemCodeOf, toError } from "../faults";

// A server's own words about a failed sign-in name the user, the host or the database, so they are never passed on.
const SIGN_IN_FAILURES = {
  password: "The database refused the user name or password",
  access: "The database does not admit this user from this address, or not without TLS",
  database: "The database that the URL names does not exist, or the user may not open it",
  full: "The database has no connection to spare",
  other: "The database refused the connection",
};

export type SignInFailure = keyof typeof SIGN_IN_FAILURES;

export function signInError(failure: SignInFailure, code: string): SourceError {
  const detail = /^[\w ]{1,20}$/.test(code) ? ` (${code})` : "";
  return new SourceError("SOURCE_UNAVAILABLE", `${SIGN_IN_FAILURES[failure]}${detail}.`);
}

/** For a failure before sign-in that the server did not explain. */
export function handshakeError(error: unknown, product: string): SourceError {
  const code = systemCodeOf(error);
  if (code === "ENOENT")
    return new SourceError("SOURCE_UNAVAILABLE", "The database's socket does not exist.");
  if (code !== "unknown cause" && !code.startsWith("PROTOCOL_")) return toError(networkFault(error));
  return new SourceError(
    "SOURCE_MISBEHAVED",
    `What answers at the source's address does not speak ${product}.`,
  );
}

export const connectionLost = () =>
  new SourceError("SOURCE_UNAVAILABLE", "The connection to the database broke.");
