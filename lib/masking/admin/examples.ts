import { type PersonalType, personalTypes } from "../data-types";
import { formatPseudonym, partialMask } from "../masks";

/** Made up, or reserved for examples. */
const EXAMPLES: Record<PersonalType | "secret", string> = {
  email: "jane.doe@example.com",
  phone: "010-5555-1234",
  card: "4111 1111 1111 1111",
  iban: "GB82 WEST 1234 5698 7654 32",
  bank_account: "110-234-567890",
  ssn: "219-09-9999",
  resident_number: "900101-1234567",
  passport: "M12345678",
  licence: "11-22-333333-44",
  ip_address: "203.0.113.42",
  name: "Jane Doe",
  address: "12 Example Street",
  birth_date: "1990-01-31",
  secret: "A key, token or password",
};

const DIGEST = "4f9c2a71d03be856";

/** Each built-in type, masked by the same functions as a result. A secret has no pseudonym. */
export function maskExamples() {
  return [...personalTypes, "secret" as const].map((type) => ({
    type,
    example: EXAMPLES[type],
    partial: partialMask(type, EXAMPLES[type]),
    pseudonym: type === "secret" ? undefined : formatPseudonym(type, DIGEST),
  }));
}
