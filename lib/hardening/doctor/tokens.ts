import { join } from "node:path";
import { askGit } from "../git";
import { readText } from "../text-file";
import { type Finding, hole } from "./finding";

const ISSUED_TOKEN = "gha_[A-Za-z0-9_-]{43}";
/** A token that someone chose has no shape of its own, but these places give it away. */
const GIVEN_TOKEN = /"(GATEHOUSE_TOKEN"\s*:\s*"|authorization"\s*:\s*"Bearer )[^"$]{16,}"/i;
const MEANT_FOR_COMMITS = [".claude/settings.json", ".mcp.json", "CLAUDE.md"];

/** `stored` are this person's own tokens. They reach git on its input, never on its command line. */
export async function checkCommittedTokens(project: string, stored: string[]): Promise<Finding[]> {
  const grep = (syntax: string, patterns: string[]) =>
    askGit(project, ["grep", "-I", "-l", "-z", syntax, "-f", "-"], patterns.join("\n"))?.split("\0") ?? [];
  const names = new Set([...grep("-E", [ISSUED_TOKEN]), ...(stored.length > 0 ? grep("-F", stored) : [])]);

  for (const name of MEANT_FOR_COMMITS) {
    const text = (await readText(join(project, name)).catch(() => "")) ?? "";
    const holdsToken =
      new RegExp(ISSUED_TOKEN).test(text) ||
      GIVEN_TOKEN.test(text) ||
      stored.some((token) => text.includes(token));
    if (holdsToken && !askGit(project, ["check-ignore", name])) names.add(name);
  }

  const problem = "This file is committed, or meant to be, and holds a token.";
  const fix =
    "Take it out, and replace the token: the history keeps the old one. gatehouse install stores it outside the project.";
  return [...names].filter(Boolean).map((name) => hole("token-committed", join(project, name), problem, fix));
}
