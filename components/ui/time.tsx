"use client";

import { useSyncExternalStore } from "react";
import { DAY, HOUR, MINUTE, SECOND } from "@/lib/core/clock";
import { useHydrated } from "./use-hydrated";

type Instant = Date | string | number;

/** "5m ago" or "in 2h", kept current, with the exact time as its tooltip. */
export function RelativeTime({ at }: { at: Instant }) {
  return <Time at={at} describe={describeDistance} />;
}

/** The date and time in the viewer's zone. */
export function AbsoluteTime({ at }: { at: Instant }) {
  return <Time at={at} />;
}

/** "12m 05s", counting down to zero. */
export function TimeLeft({ until }: { until: Instant }) {
  return <Time at={until} describe={describeTimeLeft} />;
}

function Time({ at, describe }: { at: Instant; describe?(fromNowMs: number): string }) {
  const date = new Date(at);
  const hydrated = useHydrated();
  const describeNow = () => describe?.(date.getTime() - Date.now());
  const distance = useSyncExternalStore(everySecond, describeNow, describeNow);
  // The server knows neither the viewer's zone nor the moment of hydration, so the browser draws it afresh.
  const exact = hydrated ? formatExact(date) : `${date.toISOString().slice(0, 19).replace("T", " ")} UTC`;
  return (
    <time
      key={String(hydrated)}
      dateTime={date.toISOString()}
      title={exact}
      suppressHydrationWarning
      className="whitespace-nowrap tabular-nums"
    >
      {distance ?? exact}
    </time>
  );
}

function everySecond(tick: () => void): () => void {
  const timer = setInterval(tick, SECOND);
  return () => clearInterval(timer);
}

const exactFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

function formatExact(date: Date): string {
  return exactFormat.format(date);
}

function describeDistance(fromNowMs: number): string {
  const distance = Math.abs(fromNowMs);
  if (distance < MINUTE) return fromNowMs > 5 * SECOND ? "in under 1m" : "just now";

  const [unit, letter] = distance < HOUR ? [MINUTE, "m"] : distance < DAY ? [HOUR, "h"] : [DAY, "d"];
  return fromNowMs > 0
    ? `in ${Math.round(distance / unit)}${letter}`
    : `${Math.floor(distance / unit)}${letter} ago`;
}

function describeTimeLeft(fromNowMs: number): string {
  const left = Math.max(0, fromNowMs);
  const count = (unit: number, within: number) => String(Math.floor((left % within) / unit)).padStart(2, "0");
  if (left >= DAY) return `${Math.floor(left / DAY)}d ${count(HOUR, DAY)}h`;
  if (left >= HOUR) return `${Math.floor(left / HOUR)}h ${count(MINUTE, HOUR)}m`;
  return `${Math.floor(left / MINUTE)}m ${count(SECOND, MINUTE)}s`;
}
