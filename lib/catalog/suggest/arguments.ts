import { asVerb, type Verb, verbsInName } from "@/lib/core/words/verbs";
import { wordsOf } from "@/lib/core/words/vocabulary";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";

const PROGRAM_NAME =
  /^(raw )?(sql|cypher|graphql|shell|bash|javascript|js|python)( (query|statement|code|script|command))?$|^(cmd|command|script|statement|mutation)s?$/;
/** These names hold a program only if their description says so: a `code` may be a country's. */
const MAYBE_PROGRAMS = [
  { name: /^(queries|query)$/, description: /\b(sql|cypher|graphql)\b/i },
  { name: /^(code|expression|source)$/, description: /\b(sql|javascript|python|shell|to (run|execute))\b/i },
];
const SELECTOR_NAME = /^(http )?(action|command|method|op|operation|subcommand|verb)( (name|type))?$/;
const SIGN_OF_WRITING =
  /^(confirm|dry run|force overwrite|idempotency key|mark (as )?\w+|(auto )?(create|delete|fix|overwrite|remove|save)( (after|if|to) .+)?|(destination|download|output|save) (dir|directory|file|folder|path))$/;

export interface ArgumentSigns {
  /** An argument that takes SQL, a command or a script. */
  program?: string;
  /** An argument that chooses what the tool does, with the verbs among its choices. */
  selector?: { name: string; verbs: Verb[]; isOpen: boolean };
  /** An argument that only a tool which changes something would have. */
  writing?: string;
}

export function signsInArguments(inputSchema: Json | undefined): ArgumentSigns {
  const signs: ArgumentSigns = {};
  for (const [name, schema] of propertiesOf(inputSchema)) {
    const phrase = wordsOf(name).join(" ");
    const choices = choicesOf(schema);
    const description = typeof schema.description === "string" ? schema.description : "";

    if (choices.length === 0 && takesProgram(phrase, description)) {
      signs.program ??= name;
    } else if (SELECTOR_NAME.test(phrase)) {
      const verbs = choices.flatMap((choice) => verbsInName(wordsOf(choice), false));
      // An action that is not listed, or is listed in unknown words, could be anything.
      const isOpen = choices.length === 0 || choices.some((choice) => !wordsOf(choice).some(asVerb));
      signs.selector = {
        name,
        verbs: [...(signs.selector?.verbs ?? []), ...verbs],
        isOpen: isOpen || Boolean(signs.selector?.isOpen),
      };
    } else if (SIGN_OF_WRITING.test(phrase)) {
      signs.writing ??= name;
    }
  }
  return signs;
}

function takesProgram(phrase: string, description: string): boolean {
  const isDescribedAsOne = MAYBE_PROGRAMS.some(
    (kind) => kind.name.test(phrase) && kind.description.test(description),
  );
  return isDescribedAsOne || PROGRAM_NAME.test(phrase);
}

/** The schema itself and the branches of its unions. */
function formsOf(schema: Json | undefined): JsonObject[] {
  if (!isJsonObject(schema)) return [];
  const branches = [schema.anyOf, schema.oneOf, schema.allOf].filter(Array.isArray).flat();
  return [schema, ...branches.flatMap(formsOf)];
}

/** Includes the members of an object argument, since some servers wrap all their arguments in one. */
function propertiesOf(schema: Json | undefined, nested = false): [string, JsonObject][] {
  const own = formsOf(schema)
    .flatMap(({ properties }) => (isJsonObject(properties) ? Object.entries(properties) : []))
    .filter((entry): entry is [string, JsonObject] => isJsonObject(entry[1]));
  return nested ? own : [...own, ...own.flatMap(([, member]) => propertiesOf(member, true))];
}

function choicesOf(schema: JsonObject): string[] {
  return formsOf(schema)
    .flatMap((form) => (Array.isArray(form.enum) ? form.enum : [form.const]))
    .filter((choice) => typeof choice === "string");
}
