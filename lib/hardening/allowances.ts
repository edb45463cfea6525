// Browser code may import this file.

/** What everyday tools need outside the strictest sandbox. */
export const ALLOWANCES = ["env", "packages", "git"] as const;
export type Allowance = (typeof ALLOWANCES)[number];

/** Enough to install, build and test. A Git login opens every repository, so pushing has to be chosen. */
export const DEFAULT_ALLOWANCES: Allowance[] = ["env", "packages"];

interface Opening {
  label: string;
  /** Credential files that the host leaves readable. The gate still holds a call that names one. */
  reads: string[];
  writes: string[];
  whenOpen: string;
  whenClosed: string;
}

export const OPENINGS: Record<Allowance, Opening> = {
  env: {
    label: "Let programs load .env",
    reads: [".env", ".env.local", ".env.*.local"],
    writes: [],
    whenOpen: "Any program that the agent runs can read .env and .env.local.",
    whenClosed: "Tests and servers cannot load .env or .env.local.",
  },
  packages: {
    label: "Let package managers work",
    reads: ["~/.npmrc", "~/.m2/settings.xml"],
    writes: [
      "~/.npm",
      "~/.yarn/berry",
      "~/.bun/install/cache",
      "~/.local/share/pnpm/store",
      "~/Library/pnpm/store",
      "~/.cache/uv",
      ...["pnpm", "yarn", "pip", "pypoetry", "go-build"].flatMap((tool) => [
        `~/.cache/${tool}`,
        `~/Library/Caches/${tool}`,
      ]),
      "~/go/pkg",
      "~/.cargo/registry",
      "~/.cargo/git",
      "~/.m2/repository",
      "~/.gradle/caches",
    ],
    whenOpen:
      "Any program that the agent runs can read the tokens of npm and Maven, and write package caches.",
    whenClosed: "Installing packages fails, and npm ignores the registry that ~/.npmrc names.",
  },
  git: {
    label: "Let Git sign in over HTTPS",
    reads: [
      "~/.git-credentials",
      "~/.netrc",
      "~/.config/gh/hosts.yml",
      "~/.config/glab-cli",
      "~/Library/Keychains",
    ],
    writes: [],
    whenOpen: "Any program that the agent runs can read your Git logins. SSH keys stay unreadable.",
    whenClosed: "git push, gh and private fetches cannot sign in, so run them yourself.",
  },
};

export function consequenceOf(allowance: Allowance, allowed: Allowance[]): string {
  const { whenOpen, whenClosed } = OPENINGS[allowance];
  return allowed.includes(allowance) ? whenOpen : whenClosed;
}
