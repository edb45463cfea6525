import { slice } from "./argument";
import { isRemote } from "./network-clients";
import { type Call, CONNECTS, DESTROYS, READS, type Usage } from "./usage";

const HARMLESS_SETTING =
  /^(color\.[\w.]+|advice\.\w+|user\.(name|email)|core\.quotepath)=|^core\.pager=(cat)?$/i;
const COMMAND_SETTING =
  /^(alias|pager|filter|include\w*)\.|(pager|editor|command|cmd|program|helper|fsmonitor|hookspath|external|textconv|driver|askpass|proxy|pack)$/i;

const shows: Usage = {
  effect: "read",
  values: "-S -G -L --author --grep --since --until",
  options: { "--output": "overwrites" },
  flags: "--oneline --stat --name-only --name-status --cached --staged -p -n --text --filter",
  unsafe: "--ext-diff --textconv --filters --show-signature --help",
  inspect(call) {
    // Revisions cannot be told from paths, but `HEAD:.env` names a file for sure.
    for (const operand of call.operands) call.use("reads", slice(operand, operand.text.indexOf(":") + 1));
  },
};

/** Lists when given no name, or one of `listing`. Otherwise it creates what is named. */
function listsOrCreates(listing: string, flags: string, values: string): Usage {
  return {
    effect: "read",
    flags: `${listing} ${flags} --color --no-color --column --no-column`,
    values: `--sort --format ${values}`,
    closed: true,
    inspect: (call) => call.operands.length > 0 && !call.has(listing) && call.raise("write"),
  };
}

function withRemote(usage: Partial<Usage> = {}): Usage {
  return {
    ...CONNECTS,
    values: "-b -o --branch --origin --depth",
    options: { "--upload-pack --receive-pack --exec": "shell", "--repo": "url", "--template": "script" },
    ...usage,
    inspect(call) {
      const [remote] = call.operands;
      if (remote?.text.startsWith("ext::")) call.use("code", remote);
      else if (remote && (isRemote(remote) || !remote.known)) call.use("host", remote);
      inspectSettings(call);
    },
  };
}

const FILTERS = "-l --list --contains --no-contains --merged --no-merged --points-at";
const adds: Usage = { effect: "write", closed: true };

export const git: Usage = {
  effect: "read",
  version: "--version",
  values: "-c --config-env --namespace --git-dir --work-tree",
  options: { "-C": "folder" },
  unsafe: "--exec-path",
  flags: "-P --no-pager --no-optional-locks --literal-pathspecs --no-replace-objects",
  inspect(call) {
    // Any folder can pose as a repository, with settings that run programs.
    if (call.has("--git-dir --work-tree")) call.raise("destructive");
    inspectSettings(call);
  },
  subcommands: {
    [`log show diff whatchanged shortlog blame annotate rev-list diff-tree diff-index diff-files range-diff
      cat-file`]: shows,
    [`status rev-parse ls-files ls-tree describe merge-base name-rev show-ref show-branch for-each-ref cherry
      count-objects check-ignore check-attr check-ref-format version var`]: READS,
    grep: {
      effect: "read",
      values: "-e -A -B -C -m",
      unsafe: "-O --open-files-in-pager --textconv",
      flags: "--text",
      inspect: (call) => call.has("-O --open-files-in-pager") && call.mark("opaque"),
    },
    branch: listsOrCreates(FILTERS, "-a -r -v -q --all --remotes --verbose --show-current", ""),
    tag: listsOrCreates(FILTERS, "-a -n --annotate", "-m --message"),
    reflog: { ...READS, flags: "--all --oneline --date", values: "-n", subcommands: { "show HEAD": shows } },
    remote: {
      ...READS,
      flags: "-v --verbose",
      subcommands: { "get-url": READS, "add set-url": { ...DESTROYS, inspect: inspectNewRemote } },
    },
    stash: {
      ...READS,
      subcommands: { "list show": shows },
      inspect: (call) => call.operands.length === 0 && call.raise("destructive"),
    },
    worktree: { ...READS, subcommands: { list: READS } },
    submodule: { ...READS, subcommands: { status: READS, foreach: { ...DESTROYS, operands: ["line"] } } },
    bisect: { ...DESTROYS, subcommands: { run: { ...DESTROYS, operands: ["argv"] } } },
    config: {
      effect: "read",
      flags: "-l -z --list --get --get-all --get-regexp --global --local --system --show-origin --show-scope",
      closed: true,
      optionsFirst: true,
      inspect(call) {
        const [key, value] = call.operands;
        if (call.has("-l --list --get --get-all --get-regexp") || /^(get|list)$/.test(key?.text ?? ""))
          return;
        if (value || !key?.known || !key.text.includes(".")) call.raise("destructive");
        if (key && value && COMMAND_SETTING.test(key.text)) call.use("code", value);
        if (value && /^remote\..*url$/i.test(key?.text ?? "") && isRemote(value)) call.use("host", value);
      },
    },
    add: {
      ...adds,
      flags: "-A -u -v -n -N -f --all --update --verbose --dry-run --force",
      operands: ["reads"],
    },
    commit: {
      ...adds,
      values: "-m --message --author --date",
      options: { "-F --file": "reads" },
      flags: "-a -q -s -v --all --quiet --signoff --allow-empty",
    },
    init: { ...adds, flags: "-q --quiet --bare", values: "-b --initial-branch", operands: ["creates"] },
    checkout: {
      ...adds,
      flags: "-q --quiet -t --track",
      values: "-b",
      // Without a new branch, a name may be a file whose changes are thrown away.
      inspect: (call) => call.has("-b") || call.raise("destructive"),
    },
    switch: { ...adds, flags: "-q --quiet -t --track --detach", values: "-c --create" },
    rm: { ...DESTROYS, operands: ["deletes"] },
    rebase: { ...DESTROYS, options: { "-x --exec": "shell" } },
    "difftool mergetool": { ...DESTROYS, options: { "-x --extcmd": "shell" } },
    "filter-branch": {
      ...DESTROYS,
      options: { "--tree-filter --index-filter --env-filter --msg-filter --commit-filter --setup": "shell" },
    },
    "fetch pull ls-remote": withRemote(),
    clone: withRemote({
      values: "-b -o -c --branch --origin --depth --config",
      options: { "-u --upload-pack": "shell", "--template": "script" },
      operands: ["text", "creates"],
    }),
    push: withRemote({ marks: ["network", "uploads"] }),
  },
};

function inspectNewRemote(call: Call): void {
  const addresses = call.operands.slice(1).filter((address) => isRemote(address) || !address.known);
  call.use("host", ...addresses);
}

/** Many settings name a command for git to run. */
function inspectSettings(call: Call): void {
  for (const setting of call.valuesOf("-c --config --config-env")) {
    if (HARMLESS_SETTING.test(setting.start) && setting.known && !call.has("--config-env")) continue;
    call.raise("destructive");
    const equals = setting.start.indexOf("=");
    if (equals >= 0 && !COMMAND_SETTING.test(setting.text.slice(0, equals))) continue;
    call.mark("opaque");
    call.use("shell", slice(setting, equals + (setting.text[equals + 1] === "!" ? 2 : 1)));
  }
}
