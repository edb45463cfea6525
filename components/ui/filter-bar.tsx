"use client";

import { Search } from "lucide-react";
import { usePathname, useRouter, useSearchParams } from "next/navigation";
import { useEffect, useRef, useTransition } from "react";
import { Button } from "./button";
import { Input, Select } from "./field";
import { ProgressBar } from "./link";
import { useHydrated } from "./use-hydrated";

const TYPING_PAUSE_MS = 250;

export interface Filter {
  /** Its name in the URL. */
  name: string;
  label: string;
  /** What the unset filter says. By default "Any" and the label. */
  any?: string;
  options: { value: string; label: string }[];
}

interface FilterBarProps {
  /** `/` moves the focus to it. */
  search?: { name: string; label: string };
  filters?: Filter[];
}

/** Keeps its values in the URL, where the page reads them. A change returns to the first page. */
export function FilterBar({ search, filters = [] }: FilterBarProps) {
  const router = useRouter();
  const pathname = usePathname();
  const query = useSearchParams();
  const hydrated = useHydrated();
  const form = useRef<HTMLFormElement>(null);
  const typing = useRef<ReturnType<typeof setTimeout>>(undefined);
  const [pending, startTransition] = useTransition();
  const names = [...(search ? [search] : []), ...filters].map(({ name }) => name);

  useEffect(() => () => clearTimeout(typing.current), []);

  // Follows a URL that changed by other means, such as Back, without overwriting what is being typed.
  useEffect(() => {
    if (pending || typing.current) return;
    for (const control of controlsOf(form.current)) {
      const value = query.get(control.name) ?? "";
      if (control.value.trim() !== value) control.value = value;
    }
  }, [query, pending]);

  function apply() {
    clearTimeout(typing.current);
    typing.current = undefined;
    const changed = new URLSearchParams(query);
    changed.delete("cursor");
    for (const { name, value } of controlsOf(form.current)) {
      if (value.trim()) changed.set(name, value.trim());
      else changed.delete(name);
    }
    startTransition(() => router.replace(`${pathname}?${changed}`, { scroll: false }));
  }

  function applyAfterPause() {
    clearTimeout(typing.current);
    typing.current = setTimeout(apply, TYPING_PAUSE_MS);
  }

  function clear() {
    for (const control of controlsOf(form.current)) control.value = "";
    apply();
  }

  return (
    <search>
      <form
        ref={form}
        className="flex flex-wrap items-center gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          apply();
        }}
      >
        {search && (
          <span className="relative w-full sm:w-64">
            <Search
              aria-hidden
              className="pointer-events-none absolute top-2.25 left-2.5 size-3.5 text-muted"
            />
            <Input
              type="search"
              name={search.name}
              aria-label={search.label}
              placeholder={search.label}
              defaultValue={query.get(search.name) ?? ""}
              readOnly={!hydrated}
              maxLength={200}
              autoComplete="off"
              onChange={applyAfterPause}
              className="pl-8"
            />
          </span>
        )}
        {filters.map(({ name, label, any = `Any ${label.toLowerCase()}`, options }) => (
          <Select
            key={name}
            name={name}
            aria-label={label}
            defaultValue={query.get(name) ?? ""}
            disabled={!hydrated}
            onChange={apply}
            className="max-w-48"
          >
            {[{ value: "", label: any }, ...options].map((option) => (
              <option key={option.value} value={option.value}>
                {option.label}
              </option>
            ))}
          </Select>
        ))}
        {names.some((name) => query.has(name)) && (
          <Button variant="ghost" onClick={clear}>
            Clear
          </Button>
        )}
        {pending && <ProgressBar />}
      </form>
    </search>
  );
}

function controlsOf(form: HTMLFormElement | null) {
  return form?.querySelectorAll<HTMLInputElement | HTMLSelectElement>("input, select") ?? [];
}
