import { type Argument, literal } from "./programs/argument";
import type { Session } from "./session";

const FOR_A_SHELL = /^#!.{0,32}\b(ba|da|z|k)?sh\b/;

/** Agents often write a script and run it in one command line. What it holds is then as plain as the rest. */
export function readWrittenScript({ files, readShell }: Session, file: Argument): void {
  for (const text of files.takeTextsIn(file)) {
    const isShell = text.startsWith("#!") ? FOR_A_SHELL.test(text) : /\.(ba|z)?sh$/.test(file.text);
    if (isShell) files.apart(() => readShell(literal(text), {}));
  }
}
