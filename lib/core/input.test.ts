import { expect, test } from "vitest";
import { z } from "zod";
import { parseJson } from "@/lib/json/parse";
import { parseInput } from "./input";

test("a number that no double holds is refused in plain words", () => {
  const schema = z.object({ wait: z.number(), tool: z.string() });
  expect(() => parseInput(schema, parseJson('{"wait": 1e400, "tool": 1e400}'))).toThrow(
    "wait: is too large, or has too many digits; tool: Invalid input: expected string, received number",
  );
});
