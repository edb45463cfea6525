import type { Draft } from "@/lib/policy/builder/draft";
import type { RuleMistake } from "@/lib/policy/rule";
import type { ToolArgument } from "@/lib/policy/tool-arguments";

/** What each part of the editor works with. */
export interface Editing {
  draft: Draft;
  update(change: Partial<Draft>): void;
  /** Of the tools in scope. */
  toolArguments: ToolArgument[];
  /** Those at or below a place in the rule, each as a sentence. */
  mistakesAt(...path: RuleMistake["path"]): RuleMistake[];
  /** The first of them. */
  faultAt(...path: RuleMistake["path"]): string | undefined;
  readOnly: boolean;
}

export function mistakeFinders(mistakes: RuleMistake[]): Pick<Editing, "mistakesAt" | "faultAt"> {
  const mistakesAt: Editing["mistakesAt"] = (...path) =>
    mistakes
      .filter((mistake) => path.every((step, position) => mistake.path[position] === step))
      .map(({ message, ...place }) => ({
        ...place,
        message: message.charAt(0).toUpperCase() + message.slice(1),
      }));
  return { mistakesAt, faultAt: (...path) => mistakesAt(...path)[0]?.message };
}

export function replaced<Row>(rows: Row[], position: number, change: Partial<Row>): Row[] {
  return rows.map((row, index) => (index === position ? { ...row, ...change } : row));
}

export function without<Row>(rows: Row[], position: number): Row[] {
  return rows.filter((_, index) => index !== position);
}
