import type { Bounds, Cell, Outcome } from "./dialect";

/** Even a NULL takes memory, and room for its name in the answer. */
const CELL_OVERHEAD = 8;

/** Keeps the first rows of a result, as many as the bounds allow, and lets the rest go by. */
export class RowBuffer {
  readonly rows: Cell[][] = [];
  cutBy: Outcome["cutBy"];
  readonly #bounds: Bounds;
  #bytes = 0;

  constructor(bounds: Bounds) {
    this.#bounds = bounds;
  }

  add(row: Cell[]): void {
    if (this.cutBy) return;
    for (const cell of row) {
      this.#bytes += CELL_OVERHEAD + (cell === null || typeof cell === "number" ? 0 : cell.length);
    }
    if (this.rows.length === this.#bounds.maxRows) this.cutBy = "maxRows";
    else if (this.#bytes > this.#bounds.maxBytes) this.cutBy = "resultBytes";
    else this.rows.push(row);
  }
}
