import { type Argument, join, literal, substitute } from "./argument";
import type { Call, Programs, Usage } from "./usage";

/** Runs the command that it is given, and does nothing else of note. */
const passes = (values = "", flags = ""): Usage => ({
  effect: "read",
  values,
  flags,
  closed: true,
  operands: ["argv"],
});

/** Runs the command that it is given, in changed surroundings. */
export const surrounds = (values = "", ...before: "text"[]): Usage => ({
  effect: "destructive",
  values,
  operands: [...before, "argv"],
});

const elevates = (values: string): Usage => ({
  ...surrounds(values),
  marks: ["elevated"],
  takesEnvironment: true,
});

/** Programs that run other programs. */
export const wrappers: Programs = {
  "builtin busybox toybox": passes(),
  command: { ...passes("", "-p"), reports: "-v -V" },
  exec: { ...passes("-a", "-c -l"), inspect: (call) => call.has("-a") && call.mark("opaque") },
  nohup: { ...passes(), effect: "write" },
  nice: passes("-n --adjustment", "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9"),
  stdbuf: passes("-i -o -e --input --output --error"),
  setsid: passes("", "-f -w -c --fork --wait"),
  time: { ...passes("-f --format", "-p -v -l --verbose"), options: { "-o --output": "overwrites" } },
  "timeout gtimeout": {
    ...passes("-s -k --signal --kill-after", "-v --foreground --preserve-status --verbose"),
    operands: ["text", "argv"],
  },
  env: {
    ...passes("-S --split-string", "-i -0 -v --ignore-environment --null"),
    options: { "-u --unset": "variable", "-C --chdir": "folder", "-P": "script", "-a --argv0": "code" },
    takesEnvironment: true,
    inspect(call) {
      for (const words of call.valuesOf("-S --split-string")) {
        // env splits nearly as a shell does, but has escapes of its own.
        if (/[\\#]/.test(words.text) || call.operands.length > 0) call.mark("opaque");
        call.use("shell", join([literal("env"), words, ...call.operands]));
      }
    },
  },
  watch: {
    ...passes("-n --interval", "-d -t -b -e -g -c -p -x --differences --no-title --color --exec"),
    operands: ["line"],
    inspect: (call) => call.has("-x --exec") && call.run(call.operands),
  },
  xargs: {
    effect: "read",
    values: "-d -E -I -J -L -n -P -R -s -S --delimiter --max-args --max-procs --max-chars",
    options: { "-a --arg-file": "reads", "--process-slot-var": "variable" },
    flags: "-0 -r -t -x -p -o -i --replace --null --no-run-if-empty --verbose --exit",
    closed: true,
    optionsFirst: true,
    inspect: inspectXargs,
  },
  parallel: {
    effect: "destructive",
    values: "-j -P -n -N -I -a -S --jobs --colsep",
    optionsFirst: true,
    marks: ["opaque"],
    inspect: (call) => call.use("shell", join(call.operands)),
  },

  sudo: {
    ...elevates(
      "-C -g -h -p -r -R -t -T -u -U --user --group --host --prompt --role --type --chroot --close-from",
    ),
    options: { "-D --chdir": "folder" },
    flags: "--shell --login",
    inspect: (call) =>
      call.has("-s -i --shell --login") && call.operands.length === 0 && call.runInput("shell"),
  },
  "doas pkexec run0": elevates("-u -C --user"),
  "gosu su-exec": { ...surrounds("", "text"), marks: ["elevated"] },
  "su runuser sg": {
    effect: "destructive",
    marks: ["elevated"],
    values: "-g -G -u -w --group --user",
    options: { "-c --command --session-command": "shell", "-s --shell": "program" },
    inspect(call) {
      if (call.has("-u --user")) call.run(call.operands);
      else if (!call.has("-c --command --session-command")) call.runInput("shell");
    },
  },

  ionice: surrounds("-c -n -p --class --classdata"),
  "chroot taskset chrt setarch faketime": surrounds("--userspec --groups", "text"),
  "strace ltrace": { ...surrounds("-a -e -E -p -P -s -u"), options: { "-o": "overwrites" } },
  "unshare nsenter setpriv prlimit numactl": surrounds("-t -S -G --target --setuid --setgid --reuid --regid"),
  "fakeroot unbuffer caffeinate chronic valgrind firejail torsocks catchsegv ccache noglob nocorrect":
    surrounds(),
  "proxychains proxychains4": surrounds("-f"),
  "xvfb-run": surrounds("-e -f -n -p -s -w --server-args"),
  "systemd-run": surrounds("-u -p -E -M --unit --property --setenv --uid --gid"),
  sshpass: surrounds("-p -f -d -P"),
  "cross-env dotenv": { ...surrounds("-e"), takesEnvironment: true },
  flock: {
    effect: "destructive",
    values: "-w -E --timeout --conflict-exit-code",
    options: { "-c --command": "shell" },
    operands: ["creates", "argv"],
  },
  script: {
    effect: "destructive",
    options: { "-c --command": "shell" },
    operands: ["overwrites", "argv"],
    inspect: (call) => call.operands.length < 2 && !call.has("-c --command") && call.runInput("shell"),
  },
  "at batch": { effect: "destructive", inspect: (call) => call.input.supplied && call.runInput("shell") },
  crontab: {
    effect: "read",
    flags: "-l",
    values: "-u",
    closed: true,
    inspect(call) {
      if (!call.has("-l") || call.operands.length > 0) call.raise("destructive");
      if (call.input.supplied) call.runInput("code");
    },
  },
  screen: { ...surrounds("-S -c -e -h -p -t -T"), inspect: (call) => call.has("-X") && call.mark("opaque") },
  tmux: {
    effect: "destructive",
    values: "-L -S -f",
    options: { "-c": "shell" },
    subcommands: {
      "new new-session new-window neww split-window splitw run run-shell": {
        ...surrounds("-s -n -t -c -e -l -x -y"),
        operands: ["line"],
      },
      "send send-keys": { effect: "destructive", marks: ["opaque"] },
    },
  },
};

function inspectXargs(call: Call): void {
  const command = call.operands.length > 0 ? call.operands : [literal("echo")];
  const { downloaded } = call.input;
  const given = call.valuesOf("-I -J --replace").at(-1);
  const placeholder = given ?? (call.has("-i --replace") ? literal("{}") : undefined);
  if (call.unsure || placeholder?.known === false) call.mark("opaque");

  const filled = command.map((word) =>
    placeholder?.text && word.text.includes(placeholder.text)
      ? { ...substitute(word, placeholder.text), downloaded }
      : word,
  );
  // A later -n or -L cancels the placeholder, and BSD's -J appends when its own is absent.
  const appends = !placeholder || call.has("-J -n -L -l --max-args --max-lines");
  const items: Argument = { text: "{}", known: false, start: "", words: "any", downloaded };
  call.run(appends ? [...filled, items] : filled);
}
