import type { ErrorCode } from "yaml";
import { yamlCause } from "@/lib/core/yaml-cause";

export function syntaxCause(code: ErrorCode, line = ""): string {
  if (/^\s*\/[/*]/.test(line)) return "a comment starts with #";
  if (code !== "DUPLICATE_KEY" && /[[{][^"']*\$\{/.test(line)) {
    return `inside { } or [ ], a variable needs quotes: "\${NAME}"`;
  }
  return yamlCause(code);
}
