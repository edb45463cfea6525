import { DOCKER_COMMANDS } from "../settings";
import { type Finding, hole, note, RUN_INSTALL } from "./finding";
import type { Found, Layers } from "./layers";

/** Each runs whatever it is given, or sends anything anywhere, whichever arguments follow. */
const RUNS_ANYTHING =
  /^(\w*sh|env|sudo|doas|xargs|find|awk|make|node|deno|python[\d.]*|perl|ruby|php|[nb]\w*px|bunx|uvx|curl|wget|ssh|scp|rsync|nc)( |$)|^(docker|podman)( compose| container)? (run|exec|cp|create)( |$)|^(npm|pnpm|yarn|bun|uv|cargo|go) (run|exec|dlx|install|test)( |$)/;

/** Anyone can get a name under these, and so a server that the sandbox would let data out to. */
const RENTED_BY_ANYONE =
  /(^|\.)(amazonaws\.com|cloudfront\.net|azurewebsites\.net|windows\.net|googleapis\.com|appspot\.com|run\.app|web\.app|workers\.dev|pages\.dev|trycloudflare\.com|vercel\.app|netlify\.app|herokuapp\.com|fly\.dev|onrender\.com|git(hub|lab)\.io|ngrok(-free)?\.(io|app|dev))$/;
const TAKES_ANYONES_DATA =
  /(^|\.)(pastebin\.com|webhook\.site|transfer\.sh|pipedream\.net|discord\.com|api\.telegram\.org)$/;
const PUBLIC_SUFFIX = /^((com?|org|net|ac|gov|or|ne)\.[a-z]{2}|[^.]*)$/;

const WEAKENERS = [
  ["filesystem.disabled", true, "Commands may read and write every file."],
  ["network.allowAllUnixSockets", true, "Commands can reach every local service, Docker's among them."],
  ["enableWeakerNestedSandbox", true, "Commands can read the machine's /proc."],
  ["allowNestedUserNamespaces", true, "Commands can get round the denied paths."],
  ["allowAppleEvents", true, "Commands can start applications outside the sandbox."],
  ["credentials.preset", "none", "Commands can read SSH keys and cloud credentials."],
] as const;

export function checkSandbox(layers: Layers): Finding[] {
  const managed = layers.only("managed");
  const isLocked =
    managed.value("sandbox.allowUnsandboxedCommands")?.value === false ||
    managed.value("sandbox.network.allowManagedDomainsOnly")?.value === true;
  /** Those that may loosen the sandbox. */
  const heard = isLocked ? layers.trusted : layers;
  const switchedOn = (key: string) => (heard.value(key)?.value === true ? heard : layers).value(key);

  const enabled = switchedOn("sandbox.enabled");
  if (enabled?.value !== true) return withoutSandbox(layers, enabled);

  return [
    ...checkFailsOpen(layers, switchedOn("sandbox.failIfUnavailable"), enabled),
    ...heard
      .under("sandbox.allowManagedExcludedCommandsOnly")
      .texts("sandbox.excludedCommands")
      .flatMap(checkExclusion),
    ...allowedDomains(heard).flatMap(checkDomain),
    ...WEAKENERS.flatMap(([key, weak, effect]) => {
      const found = heard.value(`sandbox.${key}`);
      if (found?.value !== weak) return [];
      return [hole("sandbox-weakened", found.file, `sandbox.${key} is ${weak}. ${effect}`, "Remove it.")];
    }),
  ];
}

function withoutSandbox(layers: Layers, enabled: Found | undefined): Finding[] {
  const fix = enabled ? "Set sandbox.enabled to true in this file." : RUN_INSTALL;
  const problem =
    "The sandbox is off. A hook sees the command that starts a script, but nothing that the script does.";
  const rules = layers.under("allowManagedPermissionRulesOnly").texts("permissions.deny");
  const unbacked = rules.find(({ value }) => /^(Bash|Read|Edit)\(|^WebFetch/.test(value));
  const unbackedProblem = `Deny rules such as ${JSON.stringify(unbacked?.value)} have no sandbox behind them. They match text, so another program or a script does the same unhindered.`;
  return [
    hole("sandbox-off", enabled?.file, problem, fix),
    ...(unbacked
      ? [hole("deny-without-sandbox", unbacked.file, unbackedProblem, "Turn the sandbox on.")]
      : []),
  ];
}

function checkFailsOpen(layers: Layers, mustStart: Found | undefined, enabled: Found): Finding[] {
  const findings: Finding[] = [];
  if (mustStart?.value !== true) {
    const problem = "If the sandbox cannot start, commands run without it, after only a warning.";
    const fix = "Set sandbox.failIfUnavailable to true.";
    findings.push(hole("sandbox-fails-open", (mustStart ?? enabled).file, problem, fix));
  }
  const key = "sandbox.allowUnsandboxedCommands";
  const retry = layers.value(key);
  if (retry?.value !== false && layers.trusted.value(key)?.value !== false) {
    const problem = "The model may run a command again outside the sandbox, when it failed inside.";
    findings.push(hole("unsandboxed-retry", (retry ?? enabled).file, problem, `Set ${key} to false.`));
  }
  return findings;
}

function checkExclusion({ value, file }: Found<string>): Finding[] {
  const subject = `sandbox.excludedCommands has ${JSON.stringify(value)}`;
  if (DOCKER_COMMANDS.includes(value) && /build|up/.test(value)) {
    const problem = `${subject}, which runs a Dockerfile or Compose file that the agent can edit.`;
    return [note("docker-excluded", file, problem, "If you can do without it, install with --no-docker.")];
  }
  const [start = ""] = value.trim().split(/:?\*/);
  const command = start.trim().replace(/^\S*\//, "");
  // Older versions read a bare program name as that program with any arguments.
  const isWholeProgram = !command.includes(" ") || /^(docker|podman) (compose|container)$/.test(command);
  if (!isWholeProgram && !(value.includes("*") && RUNS_ANYTHING.test(command))) return [];
  const problem = `${subject}. All that it matches runs outside the sandbox, with every file and host in reach.`;
  return [
    hole("broad-exclusion", file, problem, 'Remove it, or name a narrow subcommand, as in "docker ps *".'),
  ];
}

/** The sandbox also lets commands reach what WebFetch is allowed to. */
function allowedDomains(heard: Layers): Found<string>[] {
  const isStrict = heard.trusted.value("sandbox.network.strictAllowlist")?.value === true;
  const layers = (isStrict ? heard.trusted : heard).under("sandbox.network.allowManagedDomainsOnly");
  const fetched = layers
    .under("allowManagedPermissionRulesOnly")
    .texts("permissions.allow")
    .flatMap((rule) => {
      const value = /^WebFetch\(domain:(.+)\)$/.exec(rule.value)?.[1];
      return value ? [{ ...rule, value }] : [];
    });
  return [
    ...layers.texts("sandbox.network.allowedDomains"),
    ...layers.texts("sandbox.network.allow"),
    ...fetched,
  ];
}

function checkDomain({ value, file }: Found<string>): Finding[] {
  const domain = value
    .trim()
    .toLowerCase()
    .replace(/\.?(:\d+)?$/, "");
  const fixed = domain.slice(domain.lastIndexOf("*") + 1).replace(/^\./, "");
  const isWide = domain.includes("*") && (PUBLIC_SUFFIX.test(fixed) || RENTED_BY_ANYONE.test(fixed));
  if (!isWide && !TAKES_ANYONES_DATA.test(fixed)) return [];
  const problem = `Commands may reach ${JSON.stringify(value)}, where anyone can receive what they send.`;
  return [hole("broad-domain", file, problem, "List the exact hosts that the work needs.")];
}
