import { mayStartWith } from "./argument";
import type { Usage } from "./usage";

const PROGRAM_OPTIONS = "-f --file -E --exec -e --source";

export const awk: Usage = {
  effect: "read",
  values: "-F -v --field-separator --assign",
  options: { "-f --file -E --exec -i --include -l --load": "script", "-e --source": "code" },
  closed: true,
  optionsFirst: true,
  inspect(call) {
    const files = [...call.operands];
    const program = call.has(PROGRAM_OPTIONS) ? undefined : files.shift();
    call.use("reads", ...files.filter(({ text }) => !/^\w+=/.test(text)));
    // To gawk, a file under /inet is a connection.
    if (files.some((file) => file.words !== "matches" && mayStartWith(file, "/inet")))
      call.raise("destructive");
    if (!program) return;

    const bare = withoutLiterals(program.text);
    const code = bare ?? program.text;
    if (!program.known || /system|@|\|/.test(code.replaceAll("||", ""))) call.use("code", program);

    const statements = bare?.split(/[;}]/) ?? [code];
    const redirects = statements.some((text) => follows(text, "print", ">") || follows(text, "getline", "<"));
    if (redirects || /ARGV|SYMTAB/.test(code)) call.raise("destructive");
  },
};

function follows(text: string, first: string, second: string): boolean {
  return text.includes(first) && text.lastIndexOf(second) > text.indexOf(first);
}

const TOKEN = /"(?:\\.|[^"\\\n])*"|[\w.]+|\+\+|--|[ \t]+|[^"#\\]/y;
const REGEX = /\/(?:\\.|\[\^?\]?(?:\[:\w+:\]|\\[^/\]\n]|[^\]/\\\n[])*\]|[^/\\\n[])*\//y;
const BEFORE_EITHER = /^(\+\+|--|print|printf|return|case|do|else|exit|in|length|getline)$/;

/** Empties strings and regular expressions. Gives nothing where awks could disagree on which text is one. */
function withoutLiterals(program: string): string | undefined {
  const hasConditions = /if|while|for/.test(program);
  let code = "";
  let previous = "";
  for (let position = 0; position < program.length; ) {
    const isSlash = program[position] === "/";
    if (isSlash && (BEFORE_EITHER.test(previous) || (previous === ")" && hasConditions))) return undefined;

    const pattern = isSlash && !/[\w.")\]]$/.test(previous) ? REGEX : TOKEN;
    pattern.lastIndex = position;
    const token = pattern.exec(program)?.[0];
    if (!token) return undefined;
    position += token.length;

    const kept = pattern === REGEX || token.startsWith('"') ? '""' : token;
    code += kept;
    if (!/^[ \t]/.test(kept)) previous = kept;
  }
  return code;
}
