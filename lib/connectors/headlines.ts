import type { Facts } from "@/lib/facts/facts";
import type { Headline } from "./preview";
import { capitalized, counted, listed } from "./wording";

// For calls whose effect cannot be computed, such as those of MCP tools: what their SQL or command says by itself.

/** What each kind of statement does to named tables, and without any. The gravest come first. */
const SQL_DEEDS: [kind: string, toTables: string, alone: string][] = [
  ["drop", "drops", "drops a database object"],
  ["truncate", "deletes every row in", "empties a table"],
  ["delete", "deletes rows in", "deletes rows"],
  ["update", "updates rows in", "updates rows"],
  ["merge", "merges rows into", "merges rows"],
  ["replace", "inserts or replaces rows in", "replaces rows"],
  ["alter", "alters", "alters a database object"],
  ["insert", "inserts rows into", "inserts rows"],
  ["create", "creates or adds to", "creates a database object"],
  ["grant", "grants rights on", "grants rights"],
  ["revoke", "revokes rights on", "revokes rights"],
  ["copy", "copies rows into", "copies data"],
];

const GRAVE_KINDS = ["drop", "truncate", "delete", "update"];

/** Typing a table's name makes the approver read it, but not every name can be typed. */
export function wordToType(tables: string[], verb: string): string {
  const [table = ""] = tables;
  return tables.length === 1 && /^\w{1,40}$/.test(table) ? table : verb;
}

/** Undefined if the call holds no SQL. */
export function sqlHeadline(facts: Facts["sql"]): Headline | undefined {
  const { kinds, writtenTables, changesEveryRow, statements } = facts;
  const graveKind = GRAVE_KINDS.find((kind) => kinds.includes(kind));
  if (facts.opaque) {
    const sentence = "Runs SQL whose effect cannot be read from its text";
    if (!graveKind) return { sentence };
    return { sentence: `${sentence}, and which mentions ${graveKind.toUpperCase()}`, grave: graveKind };
  }
  if (kinds.length === 0) return undefined;
  if (statements === 1 && kinds.includes("explain") && !facts.explainAnalyze) {
    return { sentence: "Explains a statement without running it" };
  }

  const calls = [...facts.sideEffectFunctions, ...facts.unknownFunctions];
  const sentence = sqlDeed(facts) + (calls.length > 0 ? `, and calls ${listed(calls)}` : "");
  const isGrave = graveKind && (changesEveryRow || graveKind === "drop");
  return {
    sentence: capitalized(sentence),
    ...(isGrave && { grave: wordToType(writtenTables, graveKind) }),
  };
}

function sqlDeed(facts: Facts["sql"]) {
  const { kinds, tables, writtenTables, changesEveryRow, statements, selectInto, writesInCte } = facts;
  const deeds = SQL_DEEDS.filter(([kind]) => kinds.includes(kind));
  const [first] = deeds;
  const written = listed(writtenTables);
  if (!first) {
    const others = kinds.filter((kind) => kind !== "select" && kind !== "show");
    if (others.length > 0) return `runs ${listed(others.map((kind) => kind.toUpperCase()))} in the database`;
    return `${selectInto ? "copies" : "reads"} from ${listed(tables) || "the database"}`;
  }

  // Facts do not say which statement acts on which table.
  if (deeds.length > 1 || statements > 1 || (writesInCte && writtenTables.length > 1)) {
    const verbs = deeds.map(([kind]) => kind.toUpperCase()).join(", ");
    const what = statements > 1 ? `${counted(statements, "statement")} (${verbs})` : verbs;
    return `runs ${what}${written && ` on ${written}`}${changesEveryRow ? ", changing every row of a table" : ""}`;
  }
  const [, toTables, alone] = first;
  if (!written) return alone;
  return `${changesEveryRow ? toTables.replace("rows", "every row") : toTables} ${written}`;
}

/** Undefined if the call holds no shell command. `coding` is given for a coding agent's, whose project is known. */
export function shellHeadline(facts: Facts["shell"], coding?: Facts["coding"]): Headline | undefined {
  const { deletesTrees, deletes, opaque } = facts;
  const programs = facts.programs.filter(Boolean);
  if (programs.length === 0 && facts.writes.length === 0 && !opaque) return undefined;

  const hosts = listed(facts.hosts.filter(Boolean)) || "another host";
  const deleted = deletes.filter((path) => !deletesTrees.includes(path));
  const changed = facts.writes.filter((path) => !deletes.includes(path));
  const ships = coding?.forcePushes || coding?.publishes || coding?.deploys;
  const deeds = [
    facts.dropsData && "drops or empties a database, a table or a volume",
    coding?.forcePushes && "overwrites or deletes remote history",
    coding?.publishes && "publishes",
    coding?.deploys && "deploys or changes a hosted system",
    coding?.readsCredentials && "reads credentials",
    deletesTrees.length > 0 && `deletes everything in ${listed(deletesTrees)}`,
    deleted.length > 0 && `deletes or moves ${listed(deleted)}`,
    facts.runsDownload && `runs code downloaded from ${hosts}`,
    facts.uploads && !ships && `sends data to ${hosts}`,
    facts.network && !facts.uploads && !facts.runsDownload && !ships && `contacts ${hosts}`,
    changed.length > 0 && `writes to ${listed(changed)}`,
    facts.elevated && "acts as another user",
    opaque && "may do more than can be read from its text",
  ].filter(Boolean);

  const named = programs.flatMap((program) => {
    const subcommands = facts.subcommands.filter((subcommand) => subcommand.startsWith(`${program} `));
    return subcommands.length > 0 ? subcommands : program;
  });
  const grave =
    (facts.dropsData && "drop") ||
    (deletesTrees.length > 0 && (coding?.deletesOutside ?? true) && "delete") ||
    (coding?.forcePushes && "overwrite");
  const runs = `runs ${listed(named) || "a command"}`;
  return {
    sentence: capitalized(deeds.length > 0 ? `${deeds.join(", ")} (${runs})` : runs),
    ...(grave && { grave }),
  };
}
