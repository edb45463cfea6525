import { setOf } from "../shell/programs/usage";
import { hasArgument, lineOf, type Step } from "../shell/step";

// What single programs do, as far as their arguments say.

const AGENTS = setOf("claude claude-code codex gemini gemini-cli");

const PRINTS_CREDENTIAL = new RegExp(
  `^(${[
    "(gh|glab) auth token",
    "git credential fill",
    "gcloud auth (application-default )?print-(access|identity)-token",
    "gcloud secrets versions access",
    "az (account get-access-token|keyvault secret show)",
    "aws (configure (export-credentials|get \\S*(secret|token)\\S*)|secretsmanager get-secret-value)",
    "heroku auth:token",
    "security (find-(generic|internet)-password|dump-keychain)",
    "secret-tool lookup",
    "vault (read|kv get)",
    "op (read|item get)",
    "pass show",
  ].join("|")}) `,
);

/** Asks a program for the lines that set up its environment. */
const SETS_UP_SHELL =
  /^\$\(([\w./~-]*\/)?(ssh-agent|(py|rb|nod|go|j)env init|pyenv virtualenv-init|(fnm|opam|mise) env|mise activate|direnv (hook|export)|brew shellenv|(conda|micromamba) shell[.\w]*|poetry env activate|minikube docker-env)( [\w=-]+)*\)$/;

export function isGitPush({ program, subcommand }: Step): boolean {
  return program === "git" && subcommand === "push";
}

export function forcePushes(step: Step): boolean {
  if (!isGitPush(step) || hasArgument(step, /^--dry-run$/)) return false;
  // Git takes any unambiguous start of an option. `+ref` forces, and `:ref` deletes.
  return hasArgument(step, /^(-(?=[a-z46]+$).*[fd]|--(for|mi|de|pru)|[+:].)/);
}

export function stopsOrWipesMachine(step: Step): boolean {
  const { program } = step;
  if (hasArgument(step, /^(--help|--version|-l|--list)$/)) return false;
  if (
    /^(mkfs(\..+)?|mke2fs|wipefs|fdisk|sfdisk|parted|blkdiscard|reboot|shutdown|halt|poweroff|crontab)$/.test(
      program,
    )
  )
    return true;
  return /^(diskutil (erase|zero|partition)|systemctl (reboot|poweroff|halt) )/.test(lineOf(step));
}

export function printsCredential(step: Step): boolean {
  const { program, words } = step;
  if (program === "gpg") return hasArgument(step, /^--export-secret/);
  if (program === "gh" && words[0] === "auth" && hasArgument(step, /^(-t|--show-token)$/)) return true;
  if (program === "kubectl" || program === "oc") {
    const getsSecret = words.includes("get") && words.some((word) => /^secrets?(\/|$)/.test(word));
    return getsSecret
      ? hasArgument(step, /^(-o|--output)/)
      : words.includes("config") && hasArgument(step, /^--raw$/);
  }
  return PRINTS_CREDENTIAL.test(lineOf(step));
}

export function instructsAgentWithDownload({ program, args, input }: Step): boolean {
  return AGENTS.has(program) && Boolean(input.downloaded || args.some(({ downloaded }) => downloaded));
}

export function shedsHook(step: Step): boolean {
  if (step.program === "gatehouse")
    return /^(un)?install$/.test(step.words[0] ?? "") && !hasArgument(step, /^--(help|dry-run)$/);
  if (!step.program.startsWith("claude")) return false;
  return (
    /^\S+ config (set|add|remove|rm) /.test(lineOf(step)) ||
    hasArgument(step, /^--(bare|settings|setting-sources)(=|$)/)
  );
}

export function onlySetsUpShell(hidden: string): boolean {
  return SETS_UP_SHELL.test(hidden);
}
