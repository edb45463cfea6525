import { type Argument, literal, mayStartWith, slice } from "./argument";
import { type Call, type Programs, READS } from "./usage";

/** The shell's own commands. One that changes how later commands are found or read is destructive. */
export const builtins: Programs = {
  ": true false echo pwd type help exit return break continue shift dirs times": READS,
  jobs: { effect: "read", flags: "-l -p -r -s -n", closed: true },
  wait: { effect: "read", options: { "-p": "variable" } },
  printf: {
    effect: "read",
    optionsFirst: true,
    options: { "-v": "variable" },
    inspect(call) {
      // `%n` stores a count in the variable that its argument names.
      const [format, ...values] = call.operands;
      if (format && (!format.known || /%[^a-z%]*l*n/i.test(format.text))) call.use("variable", ...values);
    },
  },
  "test [": { effect: "read", freeForm: true, inspect: inspectTest },
  "cd pushd": {
    effect: "read",
    freeForm: true,
    inspect: (call) =>
      call.changeFolder(call.operands.find(({ text }) => !/^-[-LPe]$/.test(text)) ?? literal("~")),
  },
  popd: { effect: "read", inspect: (call) => call.changeFolder(literal("-")) },
  read: {
    effect: "read",
    values: "-d -i -n -N -p -t -u",
    options: { "-a": "variable" },
    operands: ["variable"],
  },
  "mapfile readarray": {
    effect: "read",
    values: "-d -n -O -s -u -c",
    options: { "-C": "code" },
    operands: ["variable"],
  },
  getopts: { effect: "read", operands: ["text", "variable", "text"] },
  unset: { effect: "read", operands: ["variable"] },
  export: { effect: "read", flags: "-p -n", closed: true, operands: ["environment"] },
  "declare typeset local readonly": {
    effect: "read",
    reports: "-f -F",
    operands: ["environment"],
    // These make later assignments evaluate their text, or land in another variable.
    inspect: (call) => call.has("-i -n") && call.mark("opaque"),
  },
  let: { effect: "destructive", operands: ["code"] },
  set: {
    effect: "read",
    flags: "-e -u -x -v -f -E -C -o",
    closed: true,
    inspect: (call) =>
      call.operands.every(({ text }) =>
        /^(\+[euxvfo]+|pipefail|errexit|nounset|xtrace|noglob)$/.test(text),
      ) || call.raise("destructive"),
  },
  shopt: {
    effect: "read",
    inspect: (call) =>
      call.operands.every(({ text }) => /^(globstar|nullglob|dotglob|failglob|nocaseglob)$/.test(text)) ||
      call.raise("destructive"),
  },
  history: { effect: "read", closed: true },
  hash: { effect: "read", flags: "-r -t -l", options: { "-p": "program" } },
  eval: { effect: "read", operands: ["line"] },
  "source .": { effect: "destructive", optionsFirst: true, operands: ["script", "text"] },
  trap: { effect: "read", reports: "-l -p", optionsFirst: true, operands: ["shell", "text"] },
  alias: { effect: "read", inspect: inspectAlias },
  "fc compgen complete bind enable": { effect: "destructive", marks: ["opaque"] },
};

function inspectAlias(call: Call): void {
  for (const definition of call.operands) {
    const equals = definition.text.indexOf("=");
    if (equals < 0 && definition.known) continue;
    call.use("alias", slice(definition, 0, equals));
    call.use("shell", slice(definition, equals + 1));
  }
}

/** `-v 'a[$(…)]'` runs the subscript, so no word that may be `-v` can come before one that may hold that. */
function inspectTest(call: Call): void {
  const { operands } = call;
  const mayRun = (word?: Argument) => word !== undefined && (!word.known || word.text.includes("["));
  const mayAsk = (word: Argument) => (word.known ? word.text === "-v" : mayStartWith(word, "-v"));
  const isRisky = operands.some(
    (word, position) => word.words === "any" || (mayAsk(word) && mayRun(operands[position + 1])),
  );
  if (isRisky) call.raise("destructive");
  if (operands.some(({ text }, position) => text === "-v" && mayRun(operands[position + 1])))
    call.mark("opaque");
}
