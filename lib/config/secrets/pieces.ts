/** A text, as the parts that may be shown and those that may not. `part` names a secret that is not the whole. */
export type Piece = string | { secret: string; part?: string };

export const SECRET_NAME =
  /key|token|secret|pass|pwd|auth|cred|cookie|sign|session|hook|(^|[^a-z])(pin|otp|pat|pw)([^a-z]|$)/i;

export function hidden(text: string, part?: string): Piece[] {
  return text === "" ? [] : [{ secret: text, part }];
}

/** Hides what `pattern` matches, which must have no capturing group. */
export function hideMatches(text: string, pattern: RegExp, part: string): Piece[] {
  const parts = text.split(new RegExp(`(${pattern.source})`));
  return parts.flatMap((piece, index) => (index % 2 === 1 ? hidden(piece, part) : piece));
}
