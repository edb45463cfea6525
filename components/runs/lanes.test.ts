import { expect, test } from "vitest";
import { layLanes } from "./lanes";

const call = (id, ...reads) => ({ id, from: reads.map((traceId) => ({ traceId })) });

test("edges that overlap get columns of their own, and a column is used again once it is free", () => {
  const calls = [
    call("a"),
    call("b", "older"),
    call("c", "a", "a", undefined),
    call("d"),
    call("e", "a", "d"),
  ];

  expect(layLanes(calls)).toEqual([
    { column: 0, source: -1, targets: [1], end: 1 },
    { column: 1, source: 0, targets: [2, 4], end: 4 },
    { column: 0, source: 3, targets: [4], end: 4 },
  ]);
});
