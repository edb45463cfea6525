/** The page is told only the key, so that no link can put words on it. */
export const refusals = {
  group: {
    title: "You have no access to Gatehouse",
    description:
      "You signed in, but none of your groups is mapped to a role here. Ask an admin to add you to one.",
  },
  disabled: { title: "Your account is disabled", description: "Ask an admin of Gatehouse to enable it." },
  email: {
    title: "Your provider sent no email address",
    description: "Gatehouse needs one for a new account. Ask an admin to check the scopes that it asks for.",
  },
  unverified: {
    title: "Your address already has an account",
    description:
      "Your provider has not verified the address. Sign in with your password, and link the two under Your account.",
  },
  taken: {
    title: "Your address already has an account",
    description: "It is linked to someone else at your provider. If it is yours, ask an admin to unlink it.",
  },
  address: {
    title: "Your account was not linked",
    description:
      "Your provider knows you by another email address. To use that one, sign out and continue with the provider, which gives it an account of its own.",
  },
  provider: {
    title: "Single sign-on did not complete",
    description:
      "It was cancelled, took too long, or the provider refused. If it happens again, Gatehouse’s log has the cause.",
  },
};

export type Refusal = keyof typeof refusals;

export function refusalPath(reason: Refusal): string {
  return `/sign-in/refused?reason=${reason}`;
}
