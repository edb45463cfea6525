/**
 * `text.charCodeAt(index)` for hot loops. V8 has many kinds of string, and where one loop meets more than four of
 * them, looking the method up on each turn costs more than the rest of the loop.
 */
export function codeAt(text: string, index: number): number {
  return String.prototype.charCodeAt.call(text, index);
}
