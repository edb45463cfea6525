import { CREDENTIAL_NAMES, CREDENTIALS_AT_HOME, PROTECTED_SETTINGS, SETTINGS_OF_OTHER_HOSTS } from "./lists";

// Each path here is absolute or starts with `~`, and may be a pattern. Letter case is ignored, as macOS ignores it.

const partsOf = (path: string) => path.toLowerCase().split("/");

const CREDENTIALS = [...CREDENTIALS_AT_HOME, "/etc/shadow", "/proc/*/environ"].map(partsOf);
const PUBLIC_PART = /^~\/\.(ssh\/([^/]*\.pub|known_hosts|config|authorized_keys)|aws\/config)$/;
const CREDENTIAL_NAME =
  /^(\.env\.(?!.*(example|sample|template|dist|defaults?|schema|test|d\.ts)\b).+|\.(netrc|pgpass|git-credentials)|credentials\.json|(client[-_]secret|service[-_]?account)[^/]*\.json|master\.key|.*(key|private)[^.]*\.pem|.*\.key)$/;
/** Such as `prod.env` and Wrangler's `.dev.vars`. `process.env` and `import.meta.env` are code. */
const OTHER_ENV_FILE =
  /^(\.dev\.vars|(?!.*(example|sample|template|dist|default|test|process|meta)).+\.env)$/;
const HISTORY = /^~\/\.(bash|zsh|psql|mysql)_history$/;
const MADE_UP = /\/(fixtures?|testdata|node_modules)\//;
const PUBLIC_KEY = /pub.*\.(pem|key)$/;
const LONGEST_NAME = 255;
/** Settings in a project count in any folder, since any folder can be a project. */
const SETTINGS = [...PROTECTED_SETTINGS, ...SETTINGS_OF_OTHER_HOSTS].map(partsOf);
const MACHINE = [
  /^~\/\.(bash_?(rc|profile|login)|z(shrc|shenv|profile|login)|profile)$/,
  /^~\/(\.ssh\/(authorized_keys|config|rc|id_.*)|\.config\/(fish|autostart|systemd)\/.*|library\/launchagents\/.*)$/,
  /^(\/private)?\/etc\/(?!apt\/|yum\.repos\.d\/)/,
  /^\/(boot|var\/spool\/cron|library\/launch(agents|daemons))\//,
  /^\/dev\/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper\/)/,
];

/** A credential file, or a folder of them. */
export function isCredential(path: string): boolean {
  const lower = path.toLowerCase();
  if (PUBLIC_PART.test(lower)) return false;
  const parts = partsOf(path);
  if (HISTORY.test(lower) || CREDENTIALS.some((listed) => startsWith(parts, listed))) return true;

  const name = parts.at(-1) ?? "";
  if (name.length > LONGEST_NAME || MADE_UP.test(lower) || PUBLIC_KEY.test(name)) return false;
  // A pattern such as `*.test.*` or `i*` is no sign that a key is meant.
  const isTelling = /^(\.e|id_)/.test(name);
  return (
    CREDENTIAL_NAME.test(name) ||
    OTHER_ENV_FILE.test(name) ||
    CREDENTIAL_NAMES.some((listed) => mayBe(listed, name) || (isTelling && mayBe(name, listed)))
  );
}

/** A folder in the home folder, or that folder itself, with credentials somewhere below it. */
export function holdsCredentials(path: string): boolean {
  const parts = partsOf(path);
  return parts[0] === "~" && CREDENTIALS.some((listed) => startsWith(listed, parts));
}

export function isHookSetting(path: string): boolean {
  const parts = partsOf(path);
  return SETTINGS.some((listed) =>
    startsWith(isAnchored(listed) ? parts : parts.slice(-listed.length), listed),
  );
}

/** The very folder that the hook's settings are in. Those above it are covered by the rule on deleting. */
export function isFolderOfHookSettings(path: string): boolean {
  const name = partsOf(path).at(-1) ?? "";
  return /^\.[a-z]/.test(name) && [".claude", ".codex", ".gemini"].some((folder) => mayBe(name, folder));
}

export function isMachineSetting(path: string): boolean {
  const lower = path.toLowerCase();
  return MACHINE.some((pattern) => pattern.test(lower));
}

function isAnchored([first]: string[]): boolean {
  return first === "" || first === "~";
}

/** Either side may hold patterns. */
function startsWith(parts: string[], start: string[]): boolean {
  return (
    parts.length >= start.length &&
    start.every((name, position) => mayBe(parts[position] ?? "", name) || mayBe(name, parts[position] ?? ""))
  );
}

/** Goes by what stands before the first wildcard and after the last. As in the shell, none matches a leading dot. */
function mayBe(pattern: string, name: string): boolean {
  const first = pattern.search(/[*?[]/);
  if (first < 0) return pattern === name;
  const last = Math.max(first, ...["*", "?", "]"].map((sign) => pattern.lastIndexOf(sign)));
  const [start, end] = [pattern.slice(0, first), pattern.slice(last + 1)];
  if (start === "" && (name.startsWith(".") || name === "" || name === "~")) return false;
  return name.startsWith(start) && name.endsWith(end);
}
