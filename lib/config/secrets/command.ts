import { hidden, type Piece, SECRET_NAME } from "./pieces";
import { urlPieces } from "./url";

/** One dash takes one letter, since `-pWORD` is how some programs take a password. */
const FLAG = /^(-[A-Za-z]|--|--[a-z]+(-[a-z]+)*)$/;

const RECOGNISABLE = [
  /^(\.{1,2}|(\.{1,2}|~)?(\/[a-z._-]{1,32}\d{0,2})+\/?)$/,
  /^[a-z._/-]{1,64}\.([cm]?js|ts|py|rb|jar|sh)$/,
  /^@[a-z-]{1,40}\/[a-z.-]{1,40}(@(latest|[\d.]{1,12}))?$/,
  /^([a-z./-]{0,40}[/-])?mcp([/_-][a-z_-]{1,40})?([@:](latest|[\d.]{1,12}))?$/,
  /^(run|exec|serve|server|start|stdio)$/,
];

/** Any argument can be a secret, so one is shown only if it is recognisably a flag, a path, a package or an address. */
export function argumentPieces(argument: string, previous: string | undefined): Piece[] {
  if (previous === undefined) return /^[\w./-]+$/.test(argument) ? [argument] : hidden(argument);
  if (FLAG.test(argument)) return [argument];

  const [, flag = "", value = ""] = /^(--[a-z-]+)=(.*)$/s.exec(argument) ?? [];
  if (flag) return [`${flag}=`, ...valuePieces(value, flag)];
  return valuePieces(argument, FLAG.test(previous) ? previous : "");
}

function valuePieces(value: string, flag: string): Piece[] {
  if (SECRET_NAME.test(flag)) return hidden(value);
  return RECOGNISABLE.some((pattern) => pattern.test(value)) ? [value] : urlPieces(value);
}
