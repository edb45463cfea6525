import type { SyntaxNode } from "unbash";
import type { Files } from "./files";
import type { Ledger } from "./ledger";
import type { Argument, Stream } from "./programs/argument";
import type { Variables } from "./variables";

/** The state of one analysis. Syntax, words and programs contain one another, and reach each other through it. */
export interface Session {
  ledger: Ledger;
  files: Files;
  variables: Variables;
  aliases: Set<string>;
  functions: Set<string>;
  /** Notes all that a piece of syntax would do, and gives its output. */
  visit(node: SyntaxNode, input: Stream): Stream;
  /** The same for text that would run as shell code. */
  readShell(code: Argument, input: Stream): void;
}
