import { exportConfig } from "@/lib/config/export";
import { loadConfig } from "@/lib/config/load";
import { applyAndReview, previewConfig, type Review, warningsAbout } from "@/lib/config/review";
import type { ConfigCommand } from "./file-arguments";
import { counted, print, printLines, WOULD_CHANGE, warn } from "./output";
import type { Invocation } from "./storage";
import { visitInstallation } from "./visit";

/** Exports, previews or applies. Resolves to the exit status. */
export async function runConfigCommand(command: ConfigCommand, invocation: Invocation): Promise<number> {
  const { variables } = invocation.environment;
  if (command.action === "export") {
    const { text, warnings } = await exportConfig(await visitInstallation(command.dataDir, invocation));
    await print(text);
    warn(warnings);
    return 0;
  }

  const config = await loadConfig(command.file, variables);
  const context = await visitInstallation(command.dataDir, invocation);
  const isPreview = command.action === "diff";
  const review = await (isPreview ? previewConfig : applyAndReview)(context, config);
  warn(await warningsAbout(context, config));
  await printLines([...describeReview(review), closingLine(review, isPreview)]);
  return isPreview && review.differences.length > 0 ? WOULD_CHANGE : 0;
}

function describeReview({ differences, takenOver, released }: Review): string[] {
  const group = (heading: string, lines: string[]) => [heading, ...lines.map((line) => `    ${line}`)];
  return [
    ...differences.flatMap(({ sign, subject, details }) => group(`${sign} ${subject}`, details)),
    ...(takenOver.length > 0 ? group("From the console to the file:", takenOver) : []),
    ...(released.length > 0 ? group("No longer managed by the file:", released) : []),
  ];
}

function closingLine({ differences }: Review, isPreview: boolean): string {
  if (differences.length === 0)
    return isPreview ? "No change in behaviour." : "Applied, with no change in behaviour.";
  const changes = counted(differences.length, "change");
  return isPreview ? `${changes} would be made.` : `Applied ${changes}.`;
}
