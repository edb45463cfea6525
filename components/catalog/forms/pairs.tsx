import { Plus, X } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { KEPT_PLACEHOLDER, verbatim } from "./source-form";

export interface Pair {
  key: number;
  name: string;
  value: string;
}

export function toPairs(initial: unknown, storedNames: string[] = []): Pair[] {
  const entries = [...Object.entries(initial ?? {}), ...storedNames.map((name) => [name, ""] as const)];
  return entries.map(([name, value], key) => ({ key, name, value: String(value) }));
}

/** A stored name that is left blank keeps its value. */
export function fromPairs(
  pairs: Pair[],
  storedNames: string[] = [],
): Record<string, string | null> | undefined {
  const entries = pairs
    .map(({ name, value }) => [name.trim(), value] as const)
    .filter(([name, value]) => name || value)
    .map(([name, value]) => [name, value === "" && storedNames.includes(name) ? null : value]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

interface PairsProps {
  legend: string;
  noun: string;
  hint: string;
  pairs: Pair[];
  storedNames?: string[];
  onChange(pairs: Pair[]): void;
}

export function Pairs({ legend, noun, hint, pairs, storedNames = [], onChange }: PairsProps) {
  const edit = (pair: Pair, change: Partial<Pair>) =>
    onChange(pairs.map((other) => (other === pair ? { ...pair, ...change } : other)));
  const isRepeat = (pair: Pair) => pair.name !== "" && pairs.find(({ name }) => name === pair.name) !== pair;

  return (
    <fieldset className="flex min-w-0 flex-col gap-1.5">
      <legend className="mb-1.5 font-medium">{legend}</legend>
      {pairs.map((pair, index) => (
        <div key={pair.key} className="grid grid-cols-[2fr_3fr_auto] items-center gap-2">
          <Input
            {...verbatim}
            ref={(input) => input?.setCustomValidity(isRepeat(pair) ? "This name is given twice." : "")}
            aria-label={`Name of ${noun} ${index + 1}`}
            placeholder="Name"
            required={pair.value !== ""}
            value={pair.name}
            onChange={(event) => edit(pair, { name: event.target.value })}
          />
          <Input
            {...verbatim}
            aria-label={`Value of ${noun} ${index + 1}`}
            placeholder={storedNames.includes(pair.name) ? KEPT_PLACEHOLDER : "Value"}
            value={pair.value}
            onChange={(event) => edit(pair, { value: event.target.value })}
          />
          <Button
            variant="ghost"
            size="icon"
            aria-label={`Remove ${noun} ${index + 1}`}
            onClick={() => onChange(pairs.filter((other) => other !== pair))}
          >
            <X aria-hidden />
          </Button>
        </div>
      ))}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
        <Button
          size="sm"
          onClick={() => onChange([...pairs, { key: (pairs.at(-1)?.key ?? 0) + 1, name: "", value: "" }])}
        >
          <Plus aria-hidden />
          Add {noun}
        </Button>
        <p className="text-muted text-xs">{hint}</p>
      </div>
    </fieldset>
  );
}
