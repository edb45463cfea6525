import type { Call, Programs, Usage } from "./usage";

const STANDARD_INPUT = /^(-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/;

function runScriptOrInput(call: Call, language: "shell" | "code"): void {
  const [script] = call.operands;
  if (script && !STANDARD_INPUT.test(script.text)) call.use("script", script);
  else call.runInput(language);
}

/** `inline` gives code on the command line. `others` are further options that say what to run. */
function interpreter(inline: string, usage: Partial<Usage> = {}, others = ""): Usage {
  return {
    effect: "destructive",
    version: "--version",
    optionsFirst: true,
    ...usage,
    options: { [inline]: "code", ...usage.options },
    inspect(call) {
      if (!call.has(`${inline} ${others} --help --version`)) runScriptOrInput(call, "code");
      usage.inspect?.(call);
    },
  };
}

const editsInPlace = (call: Call) => call.has("-i") && call.use("overwrites", ...call.operands);

const shell: Usage = {
  effect: "read",
  version: "--version",
  flags: "-c -s -e -u -x -v -f -l -n -E --login --noprofile --norc --posix",
  values: "-o -O",
  options: { "--rcfile --init-file": "script" },
  closed: true,
  optionsFirst: true,
  inspect(call) {
    const [first] = call.operands;
    const settings = call.valuesOf("-o -O");
    if (!settings.every(({ text }) => /^(pipefail|errexit|nounset|xtrace)$/.test(text)))
      call.raise("destructive");
    // A shell takes `+e` for an option, and the value of `-oc` from the next word.
    if (first?.text.startsWith("+") || settings.some(({ text }) => text.length < 4)) call.mark("opaque");

    if (call.has("-c")) call.use("shell", ...call.operands.filter(({ text }) => text !== "-").slice(0, 1));
    else if (call.has("-s")) call.runInput("shell");
    else if (call.has("-n") && first && /^[\w./]/.test(first.text)) call.use("reads", first);
    else runScriptOrInput(call, "shell");
  },
};

/** Programs that run code. Only shell code is read: any other that is given inline is opaque. */
export const interpreters: Programs = {
  "sh bash dash ash zsh ksh mksh rbash": shell,
  // Their syntax is not bash's, so what is found in it is only a hint.
  "fish csh tcsh": { ...shell, marks: ["opaque"] },
  "pwsh powershell cmd osascript expect tclsh": { effect: "destructive", marks: ["opaque"] },
  "python pypy": interpreter(
    "-c",
    {
      values: "-W -X -m",
      version: "--version -V",
      commandOption: "-m",
      inspect: (call) => call.has("-m") && call.run(call.operands),
    },
    "-m",
  ),
  "node nodejs tsx ts-node": interpreter(
    "-e -p --eval --print",
    { version: "--version -v", options: { "-r --require --import --loader": "script" } },
    "--test --run",
  ),
  perl: interpreter("-e -E", { values: "-I", options: { "-M -m": "code" }, inspect: editsInPlace }),
  ruby: interpreter("-e", { values: "-I -r -C", version: "--version -v", inspect: editsInPlace }),
  php: interpreter("-r -R -B -E", { values: "-d -c -S -t", options: { "-f": "script" } }, "-f -S -m -i -v"),
  "lua luajit rscript julia groovy": interpreter("-e"),
};
