/**
 * What is under way, under numbers that count up from 1. It stands in for a `Map` or `Set` that every call joins and
 * leaves: V8 links their outgrown tables to the new ones, so finished calls would survive until a full collection.
 */
export class Roster<Member> {
  readonly #members: Record<number, Member> = Object.create(null);
  #lastNumber = 0;

  get nextNumber(): number {
    return this.#lastNumber + 1;
  }

  /** Returns the member's number. */
  add(member: Member): number {
    this.#members[++this.#lastNumber] = member;
    return this.#lastNumber;
  }

  get(number: number): Member | undefined {
    return this.#members[number];
  }

  remove(number: number): void {
    delete this.#members[number];
  }

  /** As of now, the oldest first. */
  get members(): Member[] {
    return Object.values(this.#members);
  }
}
