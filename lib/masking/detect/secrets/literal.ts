import { ahead, anyOf, behind, isAt } from "../patterns";
import { isPlaceholder, looksRandom } from "./placeholder";
import { isStockForImage } from "./stock";

/** How surely a key announces a secret. Parsers have tokens, maps have keys, and tests pass. */
export type Strength = "password" | "credential" | "token" | "key" | "doubtful";

export interface Assignment {
  text: string;
  key: string;
  keyStart: number;
  opensLine: boolean;
  strength: Strength;
  operator: string;
  value: string;
  start: number;
  quoted: boolean;
}

const DIGIT_OR_SYMBOL = /\d|\w[!@#$%^&*]/;
const VERSION_PATH_OR_URL = /^[\^~>=]{0,2}\d+\.\d+\.[\dx]|^(?:~|\.{0,2})\/[A-Za-z.][a-z.-]*(?:\/|$)|^https?:/;
const PASSPHRASE = new RegExp(
  `^(?!.*\\b${anyOf("the a an is are to of for be must not or in required pass\\w*")}\\b)[a-z\\d]+(?: [a-z\\d]+){1,11}$`,
);
const LONG_KEY = /^(?:[a-z]{2,8}[_:-]){0,2}[A-Za-z\d+/]{16}[\w+/=-]*$/;
const SECRET_WORD = /pass|pwd|secret|token|key|credential|auth/gi;
const BOAST = /^(?:super|very|top|my)[_-]?secret|very[_-]secret/i;

const CALL_OR_INDEX =
  /^[!&*@+-]{0,2}[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)#?[A-Za-z_$][\w$]*)*(?:[([]|\?\.|\?$|\|\||&&|=[^=]|-$)/;
const MEMBER = /^[A-Za-z_$][\w$]*(?:(?:\.#?|::|->)[A-Za-z_$][\w$]*)+!?$/;
const OTHER_CODE = /^[([{/~:\\]|^!!?[a-z_$01][a-zA-Z_.$]*$|^0x|^[A-Z][A-Za-z]+<|^[a-z]+\|[a-z]/;
const IDENTIFIER = /^[\w$]+$/;
const STATEMENT_GOES_ON = ahead(
  String.raw`[,;)\]}]|<(?!/)|\s{0,40}[}|?+]| {1,4}(?:[=&*/%<>]|- |or |if |as )`,
);
const LINE_ENDS = ahead(String.raw` {0,8}(?:\r?\n|$|#|\\n)`);
const AMONG_PARAMETERS = behind(String.raw`[?&]|\w;|[^,\s] `);

/** Whether the value is the secret itself, and not code, a label or a placeholder. */
export function isLiteralSecret(assignment: Assignment): boolean {
  const { strength, quoted } = assignment;
  const value = assignment.value.slice(0, 200);
  if (value.length < 4 || isPlaceholder(value) || VERSION_PATH_OR_URL.test(value)) return false;
  if (isStockForImage(assignment.key, value)) return false;
  if (value.includes(" ")) return strength === "password" && PASSPHRASE.test(value);
  if (strength === "key") return LONG_KEY.test(value) && looksRandom(value);
  if (strength === "token" && !(value.length >= 12 && looksRandom(value))) return false;
  if ((strength === "doubtful" || /[^ -~]/.test(value)) && !DIGIT_OR_SYMBOL.test(value)) return false;
  if (strength === "doubtful" && /[^ -~]/.test(value)) return false;
  if (repeatsKey(assignment.key, value)) return false;
  if (!quoted) return isSecretWord(assignment, value);
  return strength === "password" || value.length >= 8 || /\d/.test(value);
}

/** As in `PASSWORD: "invalid_password"`, or `password: hashedPassword`. */
function repeatsKey(key: string, value: string): boolean {
  const word = key.match(SECRET_WORD)?.at(-1)?.toLowerCase();
  if (!word || DIGIT_OR_SYMBOL.test(value) || BOAST.test(value) || looksRandom(value)) return false;
  return value.toLowerCase().includes(word);
}

/** Without quotes, a value is a literal in a settings file, a command or prose, and a variable in code. */
function isSecretWord(
  { text, start, key, keyStart, opensLine, operator }: Assignment,
  value: string,
): boolean {
  const end = start + value.length;
  if ([CALL_OR_INDEX, MEMBER, OTHER_CODE].some((code) => code.test(value))) {
    return operator === "=" && opensLine && /\d/.test(value) && !/[.)\]]$|\.[a-z]/.test(value);
  }
  if (value.length >= 8 && looksRandom(value)) return true;
  if (!IDENTIFIER.test(value) && DIGIT_OR_SYMBOL.test(value)) return true;
  if (operator === "=" && isAt(AMONG_PARAMETERS, text, keyStart) && !/[,)]/.test(text.charAt(end)))
    return true;
  // A variable set for one command, as in `PGPASSWORD=swordfish psql`.
  if (operator === "=" && /^[A-Z_]+$/.test(key) && /^ [a-z.]/.test(text.slice(end, end + 2))) return true;
  if (operator === " = " && text[end] === ";") return false;
  if (/\d/.test(value)) {
    const looksLikeVariable = /^[A-Za-z_$]+\d$/.test(value) || /^\d{1,5}$/.test(value);
    return (
      !looksLikeVariable || (!isAt(STATEMENT_GOES_ON, text, end) && (value.length >= 6 || /^\d/.test(value)))
    );
  }
  const isSetting = opensLine && isAt(LINE_ENDS, text, end) && !isAt(STATEMENT_GOES_ON, text, end);
  return isSetting && (operator === "=" || (operator.includes(":") && /^[a-z-]+$/.test(value)));
}
