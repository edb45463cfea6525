/** An exit status. 1 and 2 already mean a failure and a wrong command line. */
export const WOULD_CHANGE = 3;

/** Resolves once the text has left, since the process is ended explicitly and a pipe may be slow. */
export function print(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(text, () => resolve()));
}

export function printLines(lines: string[]): Promise<void> {
  return print(lines.map((line) => `${line}\n`).join(""));
}

export function warn(warnings: string[]): void {
  for (const warning of warnings) console.error(`Warning: ${warning}`);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
