import { setImmediate as nextTurn } from "node:timers/promises";
import type { DataType } from "@/lib/masking/data-types";
import type { Observer } from "@/lib/masking/observer";
import { Kind, type Seed } from "./fingerprints/fingerprint";
import { Fingerprinter } from "./fingerprints/fingerprinter";

const CHARACTERS_PER_TURN = 200_000;
/** A record with more addresses or numbers than this is a list of people, and none of them owns it. */
const MOST_CONTACTS = 4;
/** In a project, a password such as `postgres` is also the name of a package, a repository and a site. */
const PLAIN_WORD = /^[a-z_-]{1,16}$/;

interface Contact {
  type: "email" | "phone";
  raw: string;
  shown: string;
  /** It was found in a text, and is not a field of its own. */
  inText: boolean;
}

/** Turns what masking sees in one result into fingerprints. Of a result that is not confidential, only the masks. */
export class Collector implements Observer {
  readonly #fingerprints: Fingerprinter;
  readonly #isConfidential: boolean;
  readonly #isCode: boolean;
  readonly #longTexts: { record: number; text: string }[] = [];
  #contacts: Contact[] = [];
  #contactsPlaced = 0;
  #previousName: string | undefined;

  constructor(seed: Seed, isConfidential: boolean, isCode = false) {
    this.#fingerprints = new Fingerprinter(seed);
    this.#isConfidential = isConfidential;
    this.#isCode = isCode;
  }

  get hasLongTexts(): boolean {
    return this.#longTexts.length > 0;
  }

  nextRecord(): void {
    if (this.#contacts.length > 0) this.#takeContacts();
    this.#previousName = undefined;
    this.#fingerprints.record++;
  }

  value(type: DataType, raw: string, shown: string): void {
    if (shown !== raw) this.#fingerprints.whole(type === "secret" ? Kind.cover : Kind.mask, shown);
    if (!this.#isConfidential || (this.#isCode && type === "secret" && PLAIN_WORD.test(raw))) return;

    if (type === "email" || type === "phone") this.#contacts.push({ type, raw, shown, inText: false });
    else if (type === "name") this.#takeName(raw);
    else this.#fingerprints.personal(type, raw);
  }

  text(shown: string): void {
    if (!this.#isConfidential) return;
    for (; this.#contactsPlaced < this.#contacts.length; this.#contactsPlaced++) {
      const contact = this.#contacts[this.#contactsPlaced] as Contact;
      contact.inText = this.#contactsPlaced > MOST_CONTACTS || shown.includes(contact.shown);
    }
    if (shown.length > CHARACTERS_PER_TURN)
      this.#longTexts.push({ record: this.#fingerprints.record, text: shown });
    else this.#fingerprints.text(shown);
  }

  altered(words: string): void {
    this.#fingerprints.whole(Kind.altered, words);
  }

  /** Long texts are put off, so that other calls can run meanwhile. */
  async takeLongTexts(): Promise<void> {
    this.nextRecord();
    for (const { record, text } of this.#longTexts.splice(0)) {
      this.#fingerprints.record = record;
      for (let start = 0; start < text.length; ) {
        const space = text.slice(start + CHARACTERS_PER_TURN, start + 2 * CHARACTERS_PER_TURN).search(/\s/);
        const end = start + CHARACTERS_PER_TURN + Math.max(0, space);
        this.#fingerprints.text(text.slice(start, end));
        start = end;
        await nextTurn();
      }
    }
  }

  finish(): Uint8Array {
    this.nextRecord();
    return this.#fingerprints.bytes;
  }

  /** A first and a last name in columns of their own single someone out only together. */
  #takeName(name: string): void {
    const previous = this.#previousName;
    this.#fingerprints.personal("name", name);
    this.#previousName = name.includes(" ") ? undefined : name;
    if (previous === undefined || this.#previousName === undefined) return;
    this.#fingerprints.personal("name", `${previous} ${name}`);
    this.#fingerprints.personal("name", `${name} ${previous}`);
  }

  #takeContacts(): void {
    const owners = ownersAmong(this.#contacts);
    for (const contact of this.#contacts) {
      const { type, raw } = contact;
      const isOwner = owners.includes(contact);
      this.#fingerprints.personal(type, raw, isOwner && type === "phone" ? Kind.phone : Kind.personal);
      if (isOwner && type === "email") this.#fingerprints.exact(raw.toLowerCase());
    }
    this.#contacts = [];
    this.#contactsPlaced = 0;
  }
}

/** A record is about the people in its fields. A text is about someone only if it has one address and one number at most. */
function ownersAmong(contacts: Contact[]): Contact[] {
  const inFields = contacts.filter(({ inText }) => !inText);
  if (inFields.length > 0) return inFields.length <= MOST_CONTACTS ? inFields : [];

  const namesOnePerson = (type: string) =>
    new Set(contacts.filter((contact) => contact.type === type).map(({ raw }) => raw)).size <= 1;
  return namesOnePerson("email") && namesOnePerson("phone") ? contacts.slice(0, MOST_CONTACTS) : [];
}
