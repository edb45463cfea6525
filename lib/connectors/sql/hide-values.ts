const QUOTED = /(["'`]).*["'`]|["'`].*/s;

/**
 * For a server's message that may quote a row, as `email::int` makes it do. No column is known for such a value,
 * so nothing could mask it. A value can hold quotes itself, so all from the first quote to the last goes.
 */
export function hideValues(message: string): string {
  return message
    .replace(QUOTED, "(value hidden)")
    .replace(/: .*/s, ": (value hidden)")
    .replace(/\b\d[\d.-]*/g, "(value hidden)");
}
