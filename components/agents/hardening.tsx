"use client";

import { Download } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Code, CodeBlock } from "@/components/ui/code";
import { download } from "@/components/ui/download";
import { Checkbox, Field, Select } from "@/components/ui/field";
import { Section } from "@/components/ui/section";
import { Segments } from "@/components/ui/segments";
import { ALLOWANCES, consequenceOf, DEFAULT_ALLOWANCES, OPENINGS } from "@/lib/hardening/allowances";
import {
  LOCKS,
  type Lock,
  MANAGED_DIRS,
  MANAGED_FILE,
  managedSettings,
  type Platform,
} from "@/lib/hardening/managed";
import type { Profile } from "@/lib/hardening/profile";
import { type Choices, HOME_FOLDER, MODES, type Mode } from "@/lib/hardening/settings";

const MODE_LABELS: Record<Mode, string> = {
  default: "Ask before edits and commands",
  acceptEdits: "Accept edits",
  auto: "Let Claude Code’s classifier decide",
  plan: "Plan first",
  dontAsk: "Deny whatever would ask",
};

const LOCK_LABELS: Record<Lock, { label: string; hint: string }> = {
  hooks: { label: "Only these hooks", hint: "No other hook can rewrite a call that the gate has judged." },
  domains: { label: "Only these domains", hint: "People cannot open more hosts to shell commands." },
  exclusions: { label: "Only these exclusions", hint: "People cannot take commands out of the sandbox." },
  servers: { label: "Only the gate as MCP server", hint: "Every other server stops working." },
  rules: { label: "Only these permission rules", hint: "People’s own allow and deny rules are ignored." },
};

const PLATFORMS = [
  { value: "linux", label: "Linux and WSL" },
  { value: "darwin", label: "macOS" },
] as const;

export function Hardening({ profile, url }: { profile: Profile; url: string }) {
  const [mode, setMode] = useState<Mode>();
  const [docker, setDocker] = useState(false);
  const [allow, setAllow] = useState(DEFAULT_ALLOWANCES);
  const flags = [
    mode ? ` --mode ${mode}` : "",
    allow === DEFAULT_ALLOWANCES ? "" : ` --allow ${allow.join(",") || "none"}`,
    docker ? " --docker" : "",
  ].join("");

  return (
    <div className="flex max-w-3xl flex-col gap-8">
      <Section
        title="Hooks and sandbox"
        description="The hooks send each of Claude Code’s tool calls to the gate. The sandbox and the deny rules, made from this agent’s policy, hold where hooks cannot see."
      >
        <Field label="Permission mode" hint="Bypass mode is switched off in any case." className="max-w-xs">
          <Select
            value={mode ?? ""}
            onChange={({ target }) => setMode(MODES.find((one) => one === target.value))}
          >
            <option value="">Leave it to each person</option>
            {MODES.map((one) => (
              <option key={one} value={one}>
                {MODE_LABELS[one]}
              </option>
            ))}
          </Select>
        </Field>
        {ALLOWANCES.map((allowance) => (
          <Checkbox
            key={allowance}
            label={OPENINGS[allowance].label}
            hint={consequenceOf(allowance, allow)}
            checked={allow.includes(allowance)}
            onChange={({ target }) =>
              setAllow(ALLOWANCES.filter((one) => (one === allowance ? target.checked : allow.includes(one))))
            }
          />
        ))}
        <Checkbox
          label="Let a few Docker commands out of the sandbox"
          hint="Build, compose up and down, ps, images and logs. A Compose file can mount any folder."
          checked={docker}
          onChange={({ target }) => setDocker(target.checked)}
        />
      </Section>
      <Section
        title="For one person"
        description="It asks for the agent’s token, and shows each change before it makes it."
      >
        <CodeBlock label="install command" text={`${installCommand(url)}${flags}`} />
      </Section>
      <ManagedSettings profile={profile} choices={{ url, mode, docker, allow }} />
    </div>
  );
}

function ManagedSettings({ profile, choices }: { profile: Profile; choices: Choices }) {
  const [platform, setPlatform] = useState<Platform>("linux");
  const [locks, setLocks] = useState<Lock[]>(["hooks", "domains", "exclusions"]);
  const text = `${JSON.stringify(managedSettings(profile, { ...choices, platform, locks }), null, 2)}\n`;
  const folder = MANAGED_DIRS[platform];
  const steps = [
    `${installCommand(choices.url)} --scope managed`,
    `sudo mkdir -p '${folder}'`,
    `sudo install -m 644 ${MANAGED_FILE} ${HOME_FOLDER}/{hook.js,package.json} '${folder}'`,
  ];

  return (
    <Section
      title="Managed settings"
      description="For a whole company. They outrank people’s and projects’ settings, and hold no token. Download them again when the policy or the wait changes."
      actions={
        <Button onClick={() => download({ fileName: MANAGED_FILE, text }, "application/json")}>
          <Download aria-hidden />
          Download
        </Button>
      }
    >
      <Segments label="System" value={platform} options={PLATFORMS} onChange={setPlatform} />
      <fieldset className="grid gap-x-6 gap-y-2 sm:grid-cols-2">
        <legend className="mb-1.5 font-medium">Locks</legend>
        {LOCKS.map((lock) => (
          <Checkbox
            key={lock}
            {...LOCK_LABELS[lock]}
            checked={locks.includes(lock)}
            onChange={({ target }) =>
              setLocks(target.checked ? [...locks, lock] : locks.filter((one) => one !== lock))
            }
          />
        ))}
      </fieldset>
      <p className="text-muted">
        The file goes in <Code>{folder}</Code> with the hook beside it, where only an administrator can change
        them. Each person runs the first line, which stores their own token.
      </p>
      <CodeBlock label="set-up commands" text={steps.join("\n")} />
      <CodeBlock label="managed settings" text={text} />
    </Section>
  );
}

function installCommand(url: string): string {
  return `gatehouse install claude-code --url '${url}'`;
}
