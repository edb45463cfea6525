/** What a mock model says in one turn, whatever the API. */
export interface Said {
  reasoning?: string;
  text?: string;
  calls?: { id: string; name: string; arguments: object | string }[];
  /** Characters in each streamed fragment. */
  pieceLength?: number;
}

export const USAGE = { input: 30, cached: 10, output: 12 };

export function pieces(text: string, { pieceLength = 5 }: Said): string[] {
  return text.match(new RegExp(`[^]{1,${pieceLength}}`, "g")) ?? [];
}

export const spell = (args: object | string) => (typeof args === "string" ? args : JSON.stringify(args));

/** Like a real signature, it holds only for the very text that it was made for. */
export const signatureOf = (text: string) =>
  Buffer.from(`${text.length} ${[...text].reverse().join("")}`).toString("hex");
