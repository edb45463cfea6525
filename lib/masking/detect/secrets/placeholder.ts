import { anyOf } from "../patterns";

/** A variable or a template: `${PASSWORD}`, `$DB_PASS`, `{{ secret }}`, `%s`, `<token>`, `[REDACTED]`. */
const REFERENCE =
  /\$[{(]|\{\{|#\{|^\$(?:[A-Z_][A-Z_\d]*|[a-zA-Z_.:>-]+|\d)$|^%(?:[sv]$|\(|\w+%$)|^[<[{(].*[>\]})]$|^[<[{]\D*$|^\$\{?$/;
const FILLED_IN = /x{6}|\*{3}|•{3}|\.{3}|…|0{16}|^x+$|^[\W_]+$/i;
const INVITATION = new RegExp(
  `(?:^|[^a-z])${anyOf("your placeholder redacted changeme change[_-]me replace[_-]?(?:me|with) insert dummy example sample fake todo")}(?:[^a-z]|$)`,
  "i",
);
/** Words that only name a secret, such as `password`, `my-api-key` or `DB_PASS`. */
const NAME_OF_SECRET = new RegExp(
  `^(?!secret$)${anyOf("my the a an some your new old test user db api access auth client bearer secret app [_.~-]")}{0,6}${anyOf("pass(?:word|wd|phrase)? pwd? secret token key credentials?")}(?:[_ -]?(?:here|value))?$`,
  "i",
);
const VARIABLE_NAME = /^[A-Z]+(?:_[A-Z]+){1,8}$/;
const NOTHING = new RegExp(
  `^${anyOf("null nil none undefined true false yes no empty required optional hidden masked unknown string str text number boolean bool any object bytes n/a foo bar baz")}$`,
  "i",
);

/** Stands for a secret without being one. */
export function isPlaceholder(value: string): boolean {
  const head = value.slice(0, 200);
  if (INVITATION.test(head) && !looksRandom(head)) return true;
  return [REFERENCE, FILLED_IN, NAME_OF_SECRET, VARIABLE_NAME, NOTHING].some((kind) => kind.test(head));
}

/** Narrower than a placeholder: a real password may hold `${` or `...`, but it is not the word `required`. */
export function namesNoSecret(value: string): boolean {
  return NOTHING.test(value) || /^(?:\$\{\w+\}|\{\{[\w. ]+\}\}|<[a-z_ -]+>|\*+)$/i.test(value);
}

/** Mixes letters and digits, or changes case more often than words do. */
export function looksRandom(value: string): boolean {
  const head = value.slice(0, 200);
  if (/\d[A-Za-z]|[A-Za-z][_-]?\d{3}/.test(head) && (head.match(/\d/g)?.length ?? 0) >= 2) return true;
  return (
    head.length >= 16 && /[A-Z]{2}/.test(head) && (head.match(/[a-z][A-Z]/g)?.length ?? 0) > head.length / 5
  );
}
