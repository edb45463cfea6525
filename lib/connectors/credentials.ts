import { unescape as percentDecode } from "node:querystring";
import type { McpSettings } from "./mcp/settings";

// Settings mix credentials with ordinary values, such as a folder's path, which results must keep.
const SECRET_WORD =
  /(^|[^a-z])(pat|pw|pwd|sig|dsn|jwt|auth|pass|session)($|[^a-z])|key|token|secret|passw|passphrase|credential|authorization|cookie|signature|bearer/i;
const NAMES_A_PLACE =
  /(path|file|dir|folder|url|uri|endpoint|host|name|type|mode|method|project[_-]?key)s?$/i;
/** Such as the secret part of a webhook's address. */
const LOOKS_RANDOM = /^(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[\w=-]{24,}$/;

const isSecretName = (name: string) => SECRET_WORD.test(name) && !NAMES_A_PLACE.test(name);

export function mcpCredentials({ command = [], env = {}, url, headers = {} }: McpSettings): string[] {
  return [
    ...credentialsInCommand(command),
    ...Object.entries(env).flatMap(([name, value]) => credentialsInSetting(name, value)),
    ...credentialsInUrl(url ?? ""),
    ...credentialsInHeaders(headers),
  ];
}

export function credentialsInHeaders(headers: Record<string, string>): string[] {
  return Object.entries(headers).flatMap(([name, value]) => credentialsInSetting(name, value.trim()));
}

/** Its password, and what looks like a secret in its path and query. Nothing if the text is no URL. */
export function credentialsInUrl(text: string): string[] {
  if (!text.includes("://") || !URL.canParse(text)) return [];
  const { username, password, pathname, searchParams } = new URL(text);
  const segments = [username, ...pathname.split("/")];
  return [
    // A password such as `postgres` that only repeats a public name is no secret, and is a common word in results.
    ...(segments.includes(password) ? [] : [percentDecode(password)]),
    ...segments.filter((segment) => LOOKS_RANDOM.test(segment)),
    ...[...searchParams].flatMap(([name, value]) => credentialsInSetting(name, value)),
  ];
}

function credentialsInSetting(name: string, value: string): string[] {
  if (!isSecretName(name)) return LOOKS_RANDOM.test(value) ? [value] : credentialsInUrl(value);

  const [, scheme, token = value] = /^(Bearer|Basic|Token) +(\S+)$/i.exec(value) ?? [];
  const password =
    scheme?.toLowerCase() === "basic" &&
    Buffer.from(token, "base64")
      .toString()
      .replace(/^[^:]*:/, "");
  const cookies = /cookie/i.test(name) ? value.split(";").map((cookie) => cookie.replace(/^[^=]*=/, "")) : [];
  return [token, password || "", ...cookies, ...credentialsInUrl(value)];
}

/** Finds `--token VALUE`, `--token=VALUE`, `TOKEN=VALUE`, `Header: VALUE` and URLs. */
function credentialsInCommand(command: string[]): string[] {
  return command.flatMap((argument, position) => {
    const [, name, value] = /^([\w-]+)(?:=|:(?!\/\/) *)(.+)$/s.exec(argument) ?? [];
    if (name && value) return credentialsInSetting(name, value);

    const previous = command[position - 1] ?? "";
    const flag = /^--?[\w-]+$/.test(previous) && !argument.startsWith("-") ? previous : "";
    return credentialsInSetting(flag, argument);
  });
}
