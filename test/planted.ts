/** ASCII text as Unicode tag characters, which draw nothing. */
export const asTags = (text: string) =>
  String.fromCodePoint(...Array.from(Buffer.from(text), (byte) => 0xe0000 + byte));

/** Any text as one variation selector for each byte. */
export const asSelectors = (text: string) =>
  String.fromCodePoint(
    ...Array.from(Buffer.from(text), (byte) => (byte < 16 ? 0xfe00 + byte : 0xe0100 + byte - 16)),
  );

/** Any text as zero-width characters, one for each bit. */
export const asBits = (text: string) =>
  Array.from(Buffer.from(text), (byte) => byte.toString(2).padStart(8, "0"))
    .join("")
    .replaceAll("0", "\u200b")
    .replaceAll("1", "\u200c");

/** JSON as Python and Go write it: everything but plain ASCII, and angle brackets too, as escapes. */
export const asEscapedJson = (value: unknown) =>
  JSON.stringify(value).replace(
    /[^ -~]|[<>]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
