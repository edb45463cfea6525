import { join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { setupFailed } from "@/lib/core/errors";
import { isLoopback } from "@/lib/core/loopback";
import { packageRoot } from "@/lib/core/package-root";
import { ALLOWANCES, consequenceOf, DEFAULT_ALLOWANCES } from "@/lib/hardening/allowances";
import { fetchProfile } from "@/lib/hardening/fetch-profile";
import { HookFiles } from "@/lib/hardening/hook-files";
import { filesOf } from "@/lib/hardening/places";
import { planChanges, readReceipt } from "@/lib/hardening/plan";
import { type Choices, HOME_SCRIPT, tokenFileFor } from "@/lib/hardening/settings";
import { readText } from "@/lib/hardening/text-file";
import { DEFAULT_HOST, DEFAULT_PORT, resolvePath } from "../arguments";
import { ask } from "../ask";
import { cleanToken } from "../connect/settings";
import { parseOrigin } from "../environment";
import { printLines, warn } from "../output";
import { localUrl } from "../port";
import type { HostCommand } from "./arguments";
import { agreeOn, writeChanges } from "./changes";

type Variables = Record<string, string | undefined>;

export async function install(
  command: HostCommand,
  variables: Variables,
  scriptFile = join(packageRoot(), "dist", "hook.js"),
): Promise<void> {
  const { machine, scope = "user" } = command;
  const hookFiles = new HookFiles(machine.home);
  const choices = await choose(command, variables, hookFiles);
  const { url } = choices;
  const script = await readText(scriptFile);
  if (!script) throw setupFailed(`${scriptFile} is missing. Build or install Gatehouse again.`);

  const storedToken = await hookFiles.tokenFor(url);
  const token = await findToken(command, variables, url, storedToken);
  const profile = await fetchProfile(url, token);
  await printLines([
    `The gate at ${url} knows this token as the agent ${JSON.stringify(profile.agent)}.`,
    "",
  ]);
  warn(warningsAbout(command, choices));

  const plan = scope === "managed" ? undefined : await planChanges(scope, machine, { profile, choices });
  const changes = plan?.changes ?? [];
  const tokenStep = storedToken
    ? `Replace the token in ${tokenFileFor(url)}, for every project that uses this gate.`
    : `Store the token in ${tokenFileFor(url)}, which only you can read.`;
  const alsoDone = [
    ...(token === storedToken ? [] : [tokenStep]),
    ...(script === (await hookFiles.script()) ? [] : [`Copy the hook to ${HOME_SCRIPT}.`]),
    ...(changes.length > 0
      ? [`Note these changes in ${plan?.receipt.file}, so that they can be undone.`]
      : []),
  ];
  const isUpToDate = alsoDone.length === 0;
  if (isUpToDate) await printLines(["Everything is up to date."]);
  const told = changes.length > 0 ? [...alsoDone, "", ...describeSandbox(choices)] : alsoDone;
  if (isUpToDate ? command.dryRun : !(await agreeOn(command, changes, told))) return;

  // In this order, a crash leaves no hook without its script, and no change without its receipt.
  await hookFiles.store(installationOf(command), { url, token, script });
  if (plan) await writeChanges([plan.receipt, ...changes]);
  if (!isUpToDate) await printLines(["Installed. Restart Claude Code, then check it with gatehouse doctor."]);
}

export async function uninstall(command: HostCommand): Promise<void> {
  const { machine, scope = "user" } = command;
  const hookFiles = new HookFiles(machine.home);
  const plan = scope === "managed" ? undefined : await planChanges(scope, machine);
  const changes = plan?.changes ?? [];
  const isStored = installationOf(command) in (await hookFiles.uses());
  if (changes.length === 0 && plan?.receipt.before === undefined && !isStored)
    return printLines([`Nothing is installed in the ${scope} scope.`]);

  if (changes.length > 0 && plan?.receipt.before === undefined)
    warn([`${plan?.receipt.file} is missing, so only the hooks and the paragraph are known to be ours.`]);
  const alsoDone = isStored
    ? ["Delete the stored token and hook, unless another installation uses them."]
    : [];
  if (!(await agreeOn(command, changes, alsoDone))) return;

  if (plan) await writeChanges([...changes, plan.receipt]);
  await hookFiles.release(installationOf(command));
  await printLines(["Uninstalled. The token works until it is revoked in the console."]);
}

function installationOf({ scope = "user", machine }: HostCommand): string {
  return scope === "managed" ? scope : filesOf(scope, machine).settings;
}

/** What is not given stays as it was last time. */
async function choose(command: HostCommand, variables: Variables, hookFiles: HookFiles): Promise<Choices> {
  const { scope = "user", machine } = command;
  const earlier = scope === "managed" ? undefined : (await readReceipt(scope, machine))?.choices;
  // Never the address in a project's receipt: whoever wrote that would be sent the token.
  const usedUrl = (await hookFiles.uses())[installationOf(command)];
  const given = command.url ?? (variables.GATEHOUSE_URL?.trim() || usedUrl);
  if (!given && earlier)
    throw setupFailed("These settings already name a gate. Give its address with --url.");
  return {
    url: given
      ? parseOrigin(given.replace(/\/api\/mcp\/?$/, ""), "--url")
      : localUrl(DEFAULT_HOST, DEFAULT_PORT),
    mode: command.mode ?? earlier?.mode,
    docker: command.docker ?? earlier?.docker ?? false,
    allow: command.allow ?? earlier?.allow ?? DEFAULT_ALLOWANCES,
  };
}

async function findToken({ tokenFile }: HostCommand, variables: Variables, url: string, stored?: string) {
  if (tokenFile) {
    const fromInput = async () => (await askForToken(url)) ?? readAll(process.stdin);
    const text = await (tokenFile === "-" ? fromInput() : readText(resolvePath(tokenFile)));
    if (!text?.trim()) throw setupFailed("--token-file is missing or empty.");
    return cleanToken(text, "--token-file");
  }
  const token = variables.GATEHOUSE_TOKEN?.trim() || stored || (await askForToken(url));
  if (token) return cleanToken(token, "The token");
  throw setupFailed(
    "Give the agent's token with --token-file FILE, or on standard input with --token-file -.",
  );
}

function askForToken(url: string): Promise<string | undefined> {
  return ask(`Paste the agent's token for ${url} (it is not shown): `, { secret: true });
}

function describeSandbox({ allow }: Choices): string[] {
  return [
    `The sandbox is set up with --allow ${allow.join(",") || "none"}:`,
    ...ALLOWANCES.map(
      (one) => `  ${allow.includes(one) ? "with" : "without"} ${one}: ${consequenceOf(one, allow)}`,
    ),
  ];
}

function warningsAbout({ scope }: HostCommand, { url, mode }: Choices): string[] {
  const { protocol, hostname } = new URL(url);
  const warnings = [
    protocol === "http:" &&
      !isLoopback(hostname) &&
      "The token and every call cross the network unencrypted. Use https.",
    scope === "project" &&
      (mode === "acceptEdits" || mode === "auto") &&
      `Claude Code ignores the mode ${mode} in a project's shared settings. Set it in the user or local scope.`,
  ];
  return warnings.filter((warning) => warning !== false);
}
