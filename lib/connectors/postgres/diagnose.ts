import type { Lookup } from "../sql/dialect";

/** A statement can switch to any role that its own is a member of, so their rights count too. */
const anyRole = (condition: string) =>
  `EXISTS (SELECT FROM pg_roles r WHERE pg_has_role(session_user, r.oid, 'MEMBER') AND (${condition}))`;

const mayCall = (condition: string) =>
  anyRole(
    `EXISTS (SELECT FROM pg_proc p WHERE (${condition}) AND has_function_privilege(r.oid, p.oid, 'EXECUTE'))`,
  );

const SUPERUSER = anyRole("rolsuper");

const EXCESSES: { when: string; warning: string; onlyIfReadOnly?: true }[] = [
  { when: anyRole("rolcreaterole"), warning: "The role may create roles. Remove CREATEROLE." },
  { when: anyRole("rolcreatedb"), warning: "The role may create databases. Remove CREATEDB." },
  { when: anyRole("rolreplication"), warning: "The role may copy the whole server. Remove REPLICATION." },
  { when: anyRole("rolbypassrls"), warning: "The role bypasses row security. Remove BYPASSRLS." },
  {
    when: `${anyRole("rolname IN ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program')")}
      OR ${mayCall("proname IN ('pg_read_file', 'pg_read_binary_file', 'lo_import', 'lo_export')")}`,
    warning: "The role may use the server's files or run programs on it. Revoke that.",
  },
  {
    when: anyRole("rolname = 'pg_signal_backend'"),
    warning: "The role may end other users' sessions. Revoke pg_signal_backend.",
  },
  {
    when: mayCall("proname = 'dblink_exec'"),
    warning:
      "The role may call dblink, through which a view or function can write during a read. Revoke EXECUTE on it.",
  },
  {
    when: mayCall(
      "provolatile = 'v' AND prolang IN (SELECT oid FROM pg_language WHERE lanispl AND NOT lanpltrusted)",
    ),
    warning: "The role may call functions in an untrusted language, whose effects no rollback undoes.",
  },
  {
    when: anyRole(`EXISTS (
      SELECT FROM pg_class c WHERE relkind IN ('r', 'p', 'v', 'f')
        AND relnamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)
        AND (has_table_privilege(r.oid, c.oid, 'DELETE, TRUNCATE')
          OR has_any_column_privilege(r.oid, c.oid, 'INSERT, UPDATE')))`),
    warning: "The source is read-only, but its role may change tables. Grant it only SELECT.",
    onlyIfReadOnly: true,
  },
];

export async function diagnose(lookup: Lookup, { readOnly }: { readOnly: boolean }): Promise<string[]> {
  const excesses = EXCESSES.filter(({ onlyIfReadOnly }) => readOnly || !onlyIfReadOnly);
  const conditions = excesses.map(({ when }) => when).join(", ");
  const [{ superuser, found } = {}] = await lookup(
    `SELECT ${SUPERUSER} AS superuser, ARRAY[${conditions}] AS found`,
  );
  if (superuser) {
    return [
      "The role is a superuser: it can read the server's files, run programs and ignore every grant. Use a role with rights on the needed tables only.",
    ];
  }
  return excesses.filter((_, index) => (found as boolean[])[index]).map(({ warning }) => warning);
}
