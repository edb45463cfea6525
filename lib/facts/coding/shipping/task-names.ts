import { setOf } from "../../shell/programs/usage";
import type { Step } from "../../shell/step";
import { LOOKING } from "./deploying";
import { PACKAGING } from "./publishing";

// The inside of a script or a target cannot be seen, but people name them for what they do.

export type Shipping = "publishes" | "deploys";

const TASK_RUNNERS = setOf(`
  make gmake just task mage rake invoke inv fab tox nox gradle gradlew mvn mvnw sbt lein mill nx turbo grunt gulp
  fastlane mise`);
const RUNS_SCRIPTS = setOf("npm pnpm yarn bun deno composer lerna bazel");
/** Their operands are files and folders, which may be named anything. */
const CHECKERS = setOf(
  "pytest jest vitest eslint prettier biome ruff black flake8 mypy pylint yamllint code",
);

const REHEARSING = setOf("test tests spec check lint dry dryrun local validate verify plan diff pre prepare");
const BUILDING = setOf(
  "build assemble bundle compile install package pack clean run note notes changelog version mode",
);
const MOST_TARGETS = 32;

/** The names of the scripts, targets and goals that it runs. */
export function taskNamesOf({ program, words, scripts }: Step): string[] {
  const files = scripts
    .filter((path) => !/(^|\/)(tests?|__tests__|spec)\//.test(path))
    .map((path) => path.slice(path.lastIndexOf("/") + 1));
  const targets = words.filter((word) => !word.includes("=")).slice(0, MOST_TARGETS);
  if (TASK_RUNNERS.has(program)) return [...files, ...targets];
  if (!RUNS_SCRIPTS.has(program)) return files;

  const runsScript = (word = "") => /^(run|run-script|task)$/.test(word);
  const verb = targets.findIndex((word) => runsScript(word) || PACKAGING.has(word));
  if (verb >= 0) return runsScript(targets[verb]) ? targets.slice(verb + 1, verb + 2) : [];
  // These take a script's name in the place of a verb. Their own `publish` is judged as a verb.
  return /^(pnpm|yarn|bun)$/.test(program) ? targets.slice(0, 3).filter((word) => word !== "publish") : [];
}

/** A word of shipping among the first two that a script, or a program of which nothing is known, is given. */
export function verbOfUnknownProgram({ program, words, scripts, isKnown }: Step): string {
  if (CHECKERS.has(program) || (isKnown && scripts.length === 0)) return "";
  const operands = isKnown ? words.slice(1, 3) : words.slice(0, 2);
  return operands.find((word) => LOOKING.has(word) || /^((gh-)?deploy|publish|upload)$/.test(word)) ?? "";
}

export function meaningOf(name: string): Shipping | undefined {
  const spaced = name.replace(/([a-z])([A-Z])/g, "$1 $2");
  const words = spaced.toLowerCase().split(/[^a-z]+/);
  const has = (...sought: string[]) => sought.some((word) => words.includes(word));

  if (words.some((word) => REHEARSING.has(word))) return undefined;
  if (has("deploy", "redeploy")) return "deploys";
  // `db:push` brings a developer's own database up to date.
  if (has("publish", "upload") || (has("push") && !has("db"))) return "publishes";
  return has("release") && !words.some((word) => BUILDING.has(word)) ? "publishes" : undefined;
}
