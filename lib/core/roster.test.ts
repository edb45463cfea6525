import fc from "fast-check";
import { expect, test } from "vitest";
import { Roster } from "./roster";

test("a roster holds what a map would, in the order of arrival", () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.string(), fc.nat(40)), { maxLength: 200 }), (steps) => {
      const roster = new Roster();
      const map = new Map();
      for (const step of steps) {
        if (typeof step === "string") {
          const announced = roster.nextNumber;
          expect(map.has(announced)).toBe(false);
          expect(roster.add(step)).toBe(announced);
          map.set(announced, step);
        } else {
          expect(roster.get(step)).toBe(map.get(step));
          roster.remove(step);
          map.delete(step);
        }
      }
      expect(roster.members).toEqual([...map.values()]);
    }),
    { seed: 1 },
  );
});
