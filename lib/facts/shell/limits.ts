/** Characters in all the shell arguments of one call. */
export const LONGEST_INPUT = 100_000;

/** Characters read in all. Text inside a substitution, a wrapper or `sh -c` is read again at each level. */
export const MOST_WORK = 500_000;

/** Levels of substitution, wrapping and shell code within shell code. */
export const DEEPEST_NESTING = 24;

/** Words in one command. */
export const MOST_WORDS = 10_000;

/** Folders that a command may be in, after `cd`s that may each have failed. */
export const MOST_FOLDERS = 8;

const OPENS_A_LEVEL = /[$<>]\(|\$\[|\$\{(?!\w+\})/g;

/** The parser scans to the end of the text for each level that is left open, about ten times as fast as we read. */
export function workToParse(text: string): number {
  return text.length * (1 + (text.match(OPENS_A_LEVEL)?.length ?? 0) / 10);
}
