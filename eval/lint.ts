import { type Finding, idOf, PENALTIES, scoreOf } from "@/lib/catalog/lint/finding";
import { lint, withFixes } from "@/lib/catalog/lint/lint";
import { faultsOf } from "@/lib/catalog/overlay/fit";
import { describeFault, type Overlay } from "@/lib/catalog/overlay/overlay";
import { show } from "@/lib/catalog/overlay/shown";
import type { JsonObject } from "@/lib/json/value";
import { compileSchema } from "@/lib/schemas/compile";
import { type Report, share } from "./report";

const FAILURES_SHOWN = 20;

/** Lints each tool, then tries each fix alone, "Fix all", and every fix together. */
export async function reportLint(tools: { label: string; definition: JsonObject }[]): Promise<Report> {
  const found: Finding[] = [];
  const failures: string[] = [];
  const scores: Record<string, number[]> = { "as offered": [], "after Fix all": [], "after every fix": [] };
  let failedAlone = 0;

  for (const { label, definition } of tools) {
    const findings = lint(definition, {});
    if (!findings) failures.push(`${label} is too complex to lint`);
    if (!findings) continue;
    found.push(...findings);
    scores["as offered"]?.push(scoreOf(findings));

    const attempt = async (name: string, isChosen: (finding: Finding) => boolean) => {
      const overlay = withFixes(definition, {}, isChosen);
      const failure = await failureOf(
        definition,
        overlay,
        findings.filter((finding) => !isChosen(finding)),
      );
      if (failure) failures.push(`${label}, ${name}: ${failure}`);
      scores[name]?.push(scoreOf(lint(definition, overlay) ?? []));
      return !failure;
    };
    for (const id of findings.map(idOf))
      if (!(await attempt(id, (finding) => idOf(finding) === id))) failedAlone++;
    await attempt("after Fix all", ({ fix }) => !fix.drastic);
    await attempt("after every fix", () => true);
  }

  const byRule = Object.keys(PENALTIES).map((rule) => [
    `findings: ${rule}`,
    share(found.filter((finding) => finding.rule === rule).length, found.length),
  ]);
  return {
    table: {
      ...Object.fromEntries(byRule),
      "fixes that are drastic": share(found.filter(({ fix }) => fix.drastic).length, found.length),
      "fixes that work alone": share(found.length - failedAlone, found.length),
      ...Object.fromEntries(
        Object.entries(scores).map(([stage, all]) => [
          `score of 100 ${stage}`,
          share(all.filter((score) => score === 100).length, tools.length),
        ]),
      ),
    },
    notes: [
      ...Object.entries(scores).map(
        ([stage, all]) => `Median score ${stage}: ${all.sort((a, b) => a - b)[all.length >> 1]}`,
      ),
      ...failures.slice(0, FAILURES_SHOWN),
    ],
    targets: [
      {
        target: "every fix applies, removes its finding, adds none and leaves a schema that compiles",
        met: failures.length === 0,
      },
    ],
  };
}

async function failureOf(
  definition: JsonObject,
  overlay: Overlay,
  unfixed: Finding[],
): Promise<string | undefined> {
  const [fault] = await faultsOf(definition, overlay);
  if (fault) return describeFault(fault);

  const compiled = await compileSchema(show(definition, overlay).definition.inputSchema ?? null, {
    partial: true,
  });
  if (!compiled.ok) return compiled.reason;

  const expected = new Set(unfixed.map(idOf));
  const left = lint(definition, overlay)?.find((finding) => !expected.has(idOf(finding)));
  return left && `leaves ${idOf(left)} ${left.message}`;
}
