"use client";

import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { VisibleText } from "@/components/ui/visible-text";
import { type Narrowing, RANGES } from "@/lib/catalog/overlay/overlay";
import { nameOf } from "@/lib/catalog/overlay/places";
import { countOf } from "../labels";
import { ArgumentFields, type ArgumentProps } from "./argument-fields";

const UNITS = { number: "", string: " characters", array: " items" };

/** One line that sums up an argument, and opens to its settings. Its mistakes show either way. */
export function ArgumentItem(props: ArgumentProps) {
  const { row, narrowing, faults } = props;
  const [isOpen, setOpen] = useState(false);
  return (
    <li>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="flex min-h-10 w-full items-center gap-2 px-3 py-1.5 text-left -outline-offset-2 hover:bg-subtle"
      >
        <ChevronRight aria-hidden className={cn("size-3.5 shrink-0 text-muted", isOpen && "rotate-90")} />
        <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-1">
          <VisibleText text={nameOf(row.place)} className="wrap-anywhere font-medium font-mono text-xs" />
          <span className="mr-auto text-muted text-xs">
            {row.types.join(" or ") || "any"}
            {row.required && ", required"}
          </span>
          {summaryOf(narrowing).map((text) => (
            <Badge key={text} tone="accent">
              {text}
            </Badge>
          ))}
        </span>
      </button>
      {isOpen ? (
        <ArgumentFields {...props} />
      ) : (
        faults.map(({ place, message }) => (
          <p key={`${place}${message}`} className="pr-3 pb-2 pl-8.5 text-danger text-xs">
            {place[row.place.length]}: {message}
          </p>
        ))
      )}
    </li>
  );
}

function summaryOf(narrowing: Narrowing): string[] {
  const { fixed, hidden, required, closed, pattern, type, description, enum: values } = narrowing;
  if (fixed === "subject") return ["the run's subject"];
  if (fixed) return ["claim" in fixed ? "a claim of the run" : "fixed"];
  if (hidden) return ["hidden"];

  const ranges = RANGES.map(({ lower, upper, type }) => {
    const [from, to] = [narrowing[lower]?.toLocaleString("en"), narrowing[upper]?.toLocaleString("en")];
    const range = from && to ? `${from} to ${to}` : from ? `at least ${from}` : to && `up to ${to}`;
    return range && range + UNITS[type];
  });
  const others = [
    values && countOf(values.length, "value"),
    pattern && "pattern",
    type && "typed",
    closed && "closed",
    description && "described",
  ];
  return [required && "required", ...ranges, ...others].filter((text) => typeof text === "string");
}
