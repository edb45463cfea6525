import type { ErrorCode } from "yaml";
import { yamlCause } from "@/lib/core/yaml-cause";

/** Common slips, which the parser reports under all sorts of codes. */
const SLIPS: [line: RegExp, cause: string][] = [
  [/^\s*```/, "this is a Markdown fence. Remove it"],
  [/^\s*\/[/*]/, "a comment starts with #"],
  [/\u00a0/, "this line holds a no-break space. Use an ordinary one"],
  [/[[{][^"'[{]*\$\{/, `inside { } or [ ], a variable needs quotes: "\${NAME}"`],
  [/\b(when|cel|sum|by): +!/, "YAML reads ! as the start of a tag. Put the expression in quotes"],
  [/^ *\t\s*[\w-]+:/, "YAML is indented with spaces, not tabs"],
];

export function syntaxCause(code: ErrorCode, line = ""): string {
  return SLIPS.find(([pattern]) => pattern.test(line))?.[1] ?? yamlCause(code);
}
