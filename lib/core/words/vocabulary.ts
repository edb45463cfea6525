/** The general English of programming interfaces. No word here is the name of a product or of one server's idea. */

const words = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

export const READING_VERBS = words(`
  analyse analyze browse calculate check compare compute count describe diff discover display enumerate estimate
  examine explain explore fetch find get grep inspect list locate look lookup ls obtain peek preview query read
  recommend retrieve return search see show suggest summarise summarize validate view`);

/** They add something, or change it in a way that is easily changed back. */
export const WRITING_VERBS = words(`
  add annotate append assign attach book bookmark change checkout clone comment commit complete compose configure
  connect convert copy create define dismiss download draft duplicate edit export flag follow fork generate import
  index ingest init initialise initialize insert invite join label like link lock log login make mark modify move
  notify open patch pin post put react record register remember rename reopen reorder reply report request reserve
  resolve save schedule select send set star store submit subscribe switch tag toggle track transition unassign
  unfollow unlock unmark unpin unstar unsubscribe update upload upsert vote write`);

export const DESTROYING_VERBS = words(`
  abort approve archive ban block cancel clean cleanup clear close deactivate decommission del delete deploy
  deregister destroy detach disable discard disconnect drain drop empty enable erase evict expire flush grant install
  invalidate kick kill logout merge migrate overwrite pause promote provision prune publish purge push reboot rebase
  reject release remove replace rerun reset restart restore resume retry revert revoke rm rollback rotate scale share
  shutdown start stop suspend sync terminate trash truncate uninstall unlink unpublish upgrade wipe`);

/** What they do depends on what they are given. */
export const RUNNING_VERBS = words(`
  apply bash call dispatch eval evaluate exec execute invoke launch manage mutate perform process run shell spawn
  trigger`);

export const PAYING_VERBS = words(`
  bid borrow buy charge deposit donate lend mint order pay payout purchase redeem refund repay sell settle stake swap
  trade transfer unstake wire withdraw`);

/** These verbs name things at least as often, as in `get_commit` and `list_workflow_run_jobs`. */
export const ALSO_NOUNS = words(`
  archive bid block book bookmark call change charge checkout comment commit deploy deposit draft duplicate export
  flag fork grant import index label like link lock log login merge open order patch payout pin post process purchase
  push record refund release reply report request run schedule share stake star stop store swap tag track trade
  transfer transition trigger vote`);

/** A name that ends in one of these offers something to look at. */
export const VIEWS = words(`
  detail details history info information log logs metadata metrics overview stats statistics status summary tree`);

export const CONJUNCTIONS = words("and or then");

export const PARTICLES = words("in off on out");

export const MONEY = words(`
  bill charge funds invoice money order payment payout purchase refund subscription trade transaction transfer
  withdrawal`);

/** To make one of these is to move money. */
export const MONEY_MOVEMENTS = words(
  "charge deposit disbursement payment payout purchase refund remittance transfer withdrawal",
);

/** They may write a file where they run, but asked of a server they only fetch. */
export const FETCHING_VERBS = words("convert download export resolve select");

export const PREPOSITIONS = words("by for from of to using with");

export const IN_BULK = words(
  "all batch blast broadcast bulk campaign everyone many mass multiple newsletter",
);

/** Replacing one of these loses data or changes who may do what. */
export const DELICATE = words(`
  access acl config configuration credential file key password permission policy privilege role secret setting token`);

export const REPLACING_VERBS = words(
  "change copy edit modify move patch put rename save set update upsert write",
);

/** Words that open a description before it says what the tool does. */
export const PREAMBLE = words(`
  a allows also an automatically be can enables for function helps it lets method optionally that the this to tool
  use used user users which will you`);

/** Splits `getHTTPStatus`, `get_http_status` and `get-http.status` alike. */
export function wordsOf(text: string): string[] {
  return (
    text
      .replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z]{2})/g, "$& ")
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}

/** The first of `among` that the list holds, in its singular or plural. */
export function findWord(among: string[], list: ReadonlySet<string>): string | undefined {
  return among.find((word) => list.has(word) || list.has(word.replace(/ies$/, "y").replace(/s$/, "")));
}
