import { type Argument, literal, mayStartWith, substitute } from "./argument";
import { type Call, namesIn, type Usage } from "./usage";

const TAKES_A_VALUE = new Set(
  namesIn(`-name -iname -path -ipath -wholename -iwholename -lname -ilname -regex -iregex -regextype -type -xtype
    -size -perm -user -group -uid -gid -links -inum -samefile -fstype -maxdepth -mindepth -printf -newer -anewer
    -cnewer -newermt -newerat -newerct -mtime -atime -ctime -mmin -amin -cmin -used -context`),
);
const RUNS = /^-(exec|ok)(dir)?$/;
const WRITES = /^-(fprint[0f]?|fls)$/;

export const find: Usage = { effect: "read", freeForm: true, inspect };

function inspect(call: Call): void {
  const words = call.operands.filter(({ text }, position) => position > 0 || !/^-[HLPEXdsx]$/.test(text));
  const end = words.findIndex(({ text }) => /^[-(!]/.test(text));
  const named = end < 0 ? words : words.slice(0, end);
  const roots = named.length > 0 ? named : [literal(".")];
  call.use("reads", ...roots);

  let deletes = false;
  for (let position = 0; position < words.length; position++) {
    const word = words[position] as Argument;
    if (mayBeAction(word) || word.text === "-files0-from") call.raise("destructive");
    else if (word.text === "-delete") deletes = true;
    else if (WRITES.test(word.text)) call.use("overwrites", words[++position] ?? word);
    else if (TAKES_A_VALUE.has(word.text) && words[position + 1]?.words === "one") position++;
    else if (RUNS.test(word.text)) {
      const command = commandAt(words, position + 1);
      // A word that turns into `;` would end the command early, and what follows would be find's again.
      if (command.some((part) => !part.known && mayStartWith(part, ";"))) call.raise("destructive");
      call.run(command.map((part) => withFound(part, roots)));
      position += command.length + 1;
    }
  }
  if (deletes) call.use("deletesTree", ...roots);
}

function commandAt(words: Argument[], start: number): Argument[] {
  let end = start;
  const endsAt = (position: number) =>
    words[position]?.text === ";" || (words[position]?.text === "+" && words[position - 1]?.text === "{}");
  while (end < words.length && !endsAt(end)) end++;
  return words.slice(start, end);
}

/** What find finds starts with one of its roots, and so is never an option. It is shown as `root/{}`. */
function withFound(word: Argument, roots: Argument[]): Argument {
  const [root] = roots;
  const found = substitute(word, "{}", "./");
  if (word.text !== "{}") return found;
  const text = root && roots.length === 1 && root.text.length < 256 ? `${root.text}/{}` : "{}";
  return { ...found, text, words: "matches" };
}

/** No action has a dot or a slash in its name, so a pattern such as `*.log` cannot match one. */
function mayBeAction(word: Argument): boolean {
  if (word.known || !mayStartWith(word, "-")) return false;
  return word.words !== "matches" || !/^[\w*?-]*[./]/.test(word.text);
}
