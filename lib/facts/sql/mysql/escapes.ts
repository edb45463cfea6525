/** Files, and the well-known plug-in functions that reach other servers or run programs. */
export const ESCAPING_WORD =
  /^(outfile|dumpfile|sys_(exec|eval)|spider_(bg_)?direct_sql|spider_copy_tables)$/;

/** The server runs what is inside `/*!`, as MariaDB does with `/*M!` and TiDB with `/*T!`. */
export const isExecutableComment = (comment: string) => /^\/\*[mt]?!/i.test(comment);

/** A hint can lift a limit, and quotes in it can move the comment's end. */
export const isRiskyHint = (comment: string) =>
  comment.startsWith("/*+") && /['"`]|set_var|max_execution_time/i.test(comment);
