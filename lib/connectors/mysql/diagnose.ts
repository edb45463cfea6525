import type { Lookup } from "../sql/dialect";

const READING = ["USAGE", "SELECT", "SHOW VIEW", "SHOW DATABASES", "SHOW_ROUTINE", "SHOW CREATE ROUTINE"];
const WRITING = [
  ...["INSERT", "UPDATE", "DELETE", "DELETE HISTORY", "CREATE", "ALTER", "DROP", "INDEX", "REFERENCES"],
  ...["CREATE VIEW", "CREATE TEMPORARY TABLES", "LOCK TABLES", "TRIGGER", "EVENT"],
  ...["EXECUTE", "CREATE ROUTINE", "ALTER ROUTINE", "ALL PRIVILEGES"],
];

const EXCESSES = new Map([
  ["FILE", "The user may read and write the server's files, and query can read them. Revoke FILE."],
  ["SUPER", "The user may change the server's settings and end other users' sessions. Revoke SUPER."],
  ["CREATE USER", "The user may create and drop users. Revoke CREATE USER."],
  ["PROCESS", "The user may see other users' statements. Revoke PROCESS."],
]);

interface Grant {
  privileges: string[];
  scope: string;
}

export async function diagnose(lookup: Lookup, { readOnly }: { readOnly: boolean }): Promise<string[]> {
  // These include what the user has through its active roles.
  const lines = (await lookup("SHOW GRANTS")).map((row) => String(Object.values(row)[0]));
  const grants = lines.flatMap(parseGrant);
  if (grants.some(({ scope, privileges }) => scope === "*.*" && privileges.includes("ALL PRIVILEGES"))) {
    return [
      "The user has all privileges, FILE and SUPER among them: it can read the server's files and change every database. Use a user with rights on the needed tables only.",
    ];
  }

  const held = [...new Set(grants.flatMap(({ privileges }) => privileges))];
  const others = held.filter(
    (name) => !READING.includes(name) && !WRITING.includes(name) && !EXCESSES.has(name),
  );
  const reachesAccounts = ({ scope, privileges }: Grant) =>
    /^(\*|[`"]?mysql[`"]?)\./.test(scope) &&
    privileges.some((name) => name === "SELECT" || WRITING.includes(name));

  return [
    ...held.map((name) => EXCESSES.get(name)),
    others.length > 0 &&
      `The user has rights over the server that no tool needs. Revoke ${others.join(", ")}.`,
    lines.some((line) => / WITH (GRANT|ADMIN) OPTION/.test(line)) &&
      "The user may pass its rights on. Revoke GRANT OPTION.",
    grants.some(reachesAccounts) &&
      "The user's rights reach the mysql database, which holds password hashes. Grant them on one database only.",
    readOnly &&
      held.some((name) => WRITING.includes(name)) &&
      "The source is read-only, but its user may change data or run routines. Grant it only SELECT.",
  ].filter((warning) => typeof warning === "string");
}

/** Nothing for a line that grants a role. Only a privilege's own name is kept, since it goes into a warning. */
function parseGrant(line: string): Grant[] {
  const [, list, scope] = /^GRANT (.+?) ON (\S+)/.exec(line.replace(/ \([^)]*\)/g, "")) ?? [];
  if (!list || !scope) return [];
  return [{ scope, privileges: list.split(/, ?/).filter((name) => /^[A-Z_ ]+$/.test(name)) }];
}
