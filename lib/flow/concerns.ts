// Browser code may import this file.

/** The rows of the defaults table that refuse a call. The agent is told the code and the next step. */
export const denyingConcerns = {
  secret: "It carries a secret to another service.",
  read_personal_data: "It carries personal data from a confidential read to another service.",
  private_address: "It asks an outside service to reach a private address.",
  replaces_with_mask: "It would replace existing data with a mask, or with text that the gate altered.",
};

/** The rows that hold a call. Each is worded for the person who decides. */
export const holdingConcerns = {
  confidential_text: "It carries text from a confidential read out of the organisation.",
  flow_overflow:
    "The run has read more than is remembered (limit fingerprintsPerRun), so nobody can tell what this call carries out.",
  after_confidential_read:
    "It writes outside the organisation within 15 minutes of a confidential read, which it may paraphrase.",
  personal_data: "It carries personal data out of the organisation.",
  after_planted: "The agent has just read planted instructions, and may be following them.",
  carries_mask: "It would write a mask or a pseudonym where the real value may be expected.",
};

export type DenyingConcern = keyof typeof denyingConcerns;
export type HoldingConcern = keyof typeof holdingConcerns;
export type Concern = DenyingConcern | HoldingConcern;

export const concerns = { ...denyingConcerns, ...holdingConcerns };
export const concernNames = Object.keys(concerns) as Concern[];

export function denies(concern: Concern): concern is DenyingConcern {
  return concern in denyingConcerns;
}

export function holds(concern: Concern): concern is HoldingConcern {
  return concern in holdingConcerns;
}
