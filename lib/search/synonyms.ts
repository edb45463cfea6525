/**
 * Verbs that mean the same to someone who asks for a tool. General English only: no product, and no one server's idea.
 * A verb may be in several groups.
 */
export const VERBS = [
  "get fetch retrieve read view show see display look check inspect open describe obtain grab tell",
  "list show see browse enumerate which",
  "search find query look lookup locate filter",
  "create add make new insert put generate register",
  "update edit change modify set alter patch replace rename",
  "write save store put record",
  "delete remove drop erase destroy discard clear",
  "cancel revoke stop abort kill terminate end",
  "run execute invoke call evaluate",
  "start begin launch",
  "send post publish submit notify",
  "copy duplicate clone",
  "import ingest upload load",
  "download export save",
  "calculate compute",
  "click press tap",
  "reply comment answer",
  "validate verify check test",
].map((group) => group.split(" "));

/** The same for the nouns that most software shares. */
export const NOUNS = [
  "folder directory",
  "repo repository",
  "doc document documentation",
  "app application",
  "config configuration setting",
  "info information detail metadata property",
  "user person member account",
  "permission access",
  "record row item entry",
  "column field",
  "issue ticket",
  "email mail message",
  "image picture photo",
  "shell terminal",
].map((group) => group.split(" "));

/** They say nothing of what is wanted. */
export const FILLER = new Set(
  `a able about also am an and any are as at be been by can could did do does for from had has have how i if in into is
  it its just let like me my need of on or our please s should so some someone something that the their them then there
  these they this those to tool up us use want was we what when where whether who will with would you your`.split(
    /\s+/,
  ),
);
