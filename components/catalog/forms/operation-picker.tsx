import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox, Input, Select } from "@/components/ui/field";
import { VisibleText } from "@/components/ui/visible-text";
import type { DocumentOutline } from "@/lib/connectors/openapi/outline";
import { EffectBadge } from "../labels";

const MOST_SHOWN = 200;

interface OperationPickerProps {
  operations: DocumentOutline["operations"];
  /** Undefined stands for all, with any that the document gains later. */
  picked: string[] | undefined;
  onChange(picked: string[] | undefined): void;
}

export function OperationPicker({ operations, picked, onChange }: OperationPickerProps) {
  const [search, setSearch] = useState("");
  const [tag, setTag] = useState("");
  const names = operations.map(({ name }) => name);
  const chosen = new Set(picked ?? names);
  const count = names.filter((name) => chosen.has(name)).length;
  const tags = [...new Set(operations.flatMap((operation) => operation.tags))].filter(Boolean).sort();

  const words = search.toLowerCase().split(/\s+/);
  const matching = operations.filter(({ name, method, path, summary, tags }) => {
    const text = `${name} ${method} ${path} ${summary}`.toLowerCase();
    return (!tag || tags.includes(tag)) && words.every((word) => text.includes(word));
  });
  const scope = matching.length < operations.length ? "these" : "all";

  function set(changed: { name: string }[], isPicked: boolean) {
    for (const { name } of changed) isPicked ? chosen.add(name) : chosen.delete(name);
    const next = names.filter((name) => chosen.has(name));
    onChange(next.length === names.length ? undefined : next);
  }

  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1.5 font-medium">
        Operations{" "}
        <span aria-live="polite" className="font-normal text-muted">
          {count} of {operations.length} picked
        </span>
      </legend>
      <div className="flex flex-wrap gap-2">
        <Input
          type="search"
          aria-label="Search the operations"
          placeholder="Search"
          className="flex-1 basis-40"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
        {tags.length > 0 && (
          <Select
            aria-label="Tag"
            className="w-36"
            value={tag}
            onChange={(event) => setTag(event.target.value)}
          >
            <option value="">Any tag</option>
            {tags.map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </Select>
        )}
        <Button onClick={() => set(matching, true)}>Pick {scope}</Button>
        <Button onClick={() => set(matching, false)}>Clear {scope}</Button>
      </div>
      <ul className="max-h-80 divide-y overflow-y-auto rounded-md border">
        {matching.slice(0, MOST_SHOWN).map((operation) => (
          <li
            key={operation.name}
            className="relative flex items-center gap-2.5 px-2.5 py-1.5 hover:bg-subtle"
          >
            <Checkbox
              aria-label={operation.name}
              className="static after:absolute after:inset-0"
              checked={chosen.has(operation.name)}
              onChange={(event) => set([operation], event.target.checked)}
            />
            <div className="min-w-0 flex-1">
              <p className="truncate">
                <VisibleText text={operation.name} className="font-medium" />{" "}
                <VisibleText text={operation.summary} className="text-muted" />
              </p>
              <p className="truncate font-mono text-muted text-xs">
                <VisibleText text={`${operation.method} ${operation.path}`} />
              </p>
            </div>
            <EffectBadge effect={operation.effect} />
          </li>
        ))}
        {matching.length === 0 && <li className="p-4 text-center text-muted">No operation matches.</li>}
        {matching.length > MOST_SHOWN && (
          <li className="p-2 text-center text-muted">
            {matching.length - MOST_SHOWN} more. Search to see them.
          </li>
        )}
      </ul>
    </fieldset>
  );
}
