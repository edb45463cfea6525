// Browser code may import this file.

export const personalTypes = [
  "email",
  "phone",
  "card",
  "iban",
  "bank_account",
  "ssn",
  "resident_number",
  "passport",
  "licence",
  "ip_address",
  "name",
  "address",
  "birth_date",
] as const;

export type PersonalType = (typeof personalTypes)[number];

/** `custom:` is followed by the name of an admin's pattern or dictionary. All but `secret` are personal data. */
export type DataType = PersonalType | "secret" | `custom:${string}`;

/** A sensitive value within a text, in UTF-16 units. `why` is in Gatehouse's own words and quotes nothing. */
export interface Span {
  start: number;
  end: number;
  type: DataType;
  why: string;
}
