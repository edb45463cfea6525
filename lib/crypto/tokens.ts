import { randomBytes } from "node:crypto";

/** 256 random bits behind a prefix that lets people and secret scanners tell what it is. */
export function newToken(prefix: string): string {
  return `${prefix}_${randomBytes(32).toString("base64url")}`;
}
