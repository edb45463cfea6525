import type { Path } from "../mistakes";
import { escapeVariables } from "../variables";
import type { Piece } from "./pieces";

export interface SecretVariable {
  /** The keys that lead to it, with a rule's name in place of its position. */
  place: string[];
  part: string | undefined;
  value: string;
}

/** Steps that make a name longer without telling more. */
const FILLER = new Set([
  "headers",
  "env",
  "auth",
  "set",
  "cel",
  "tools",
  "overlay",
  "properties",
  "fixed",
  "value",
]);

/** Gives each secret a variable. Names depend only on places and their order, so an export repeats itself. */
export class References {
  readonly variables = new Map<string, SecretVariable>();

  /** The text as the file spells it. */
  spell(place: Path, pieces: Piece[]): string {
    let spelling = "";
    let shown = "";
    for (const piece of pieces) {
      if (typeof piece === "string") {
        shown += piece;
        continue;
      }
      // A `$` just before a reference would escape it, so it goes into the variable.
      const kept = shown.replace(/(?<!\$)\$+$/, "");
      const value = shown.slice(kept.length) + piece.secret;
      spelling += `${escapeVariables(kept)}\${${this.#declare({ place: place.map(String), part: piece.part, value })}}`;
      shown = "";
    }
    return spelling + escapeVariables(shown);
  }

  #declare(variable: SecretVariable): string {
    const [section = "", name = "", ...within] = variable.place;
    const steps = [
      section.replace(/s$/, ""),
      name,
      ...within.filter((step) => !FILLER.has(step)),
      variable.part ?? "",
    ];
    const stem = (
      steps
        .join(" ")
        .replace(/([a-z])([A-Z])/g, "$1 $2")
        .match(/[A-Za-z\d]+/g) ?? []
    )
      .join("_")
      .toUpperCase();

    let unique = stem;
    for (let count = 2; this.variables.has(unique); count++) unique = `${stem}_${count}`;
    this.variables.set(unique, variable);
    return unique;
  }
}
