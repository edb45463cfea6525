/** Functions of PostgreSQL and its bundled extensions, by what a rollback does not undo. */
const ESCAPING_FUNCTIONS = [
  // Other sessions and other servers.
  /pg_(terminate|cancel)_backend|dblink(_(exec|connect|connect_u|open|send_query))?/,
  // Files.
  /lo_(export|import)|pg_file_(write|rename|unlink|sync)|autoprewarm_(dump_now|start_worker)/,
  // The server's own state.
  /pg_(reload_conf|rotate_logfile|promote|switch_wal|create_restore_point|log_\w+_(contexts|snapshot))/,
  /pg_(backup_st(art|op)|st(art|op)_backup|wal_replay_(pause|resume)|stat_(statements_)?reset\w*)|setseed/,
  // Replication.
  /pg_((create|copy|drop|sync)_\w*replication_slots?|replication_slot_advance|logical_emit_message)/,
  /pg_(logical_slot_get_\w+|replication_origin_(create|drop|advance|session_setup))/,
  // Pages changed in place.
  /heap_force_(kill|freeze)|pg_truncate_visibility_map|brin_(de)?summarize_\w+|gin_clean_pending_list/,
  // SQL inside a string, which could hide any of the above.
  /query_to_xml(_and_xmlschema)?|ts_(stat|rewrite)|crosstab[234]?|connectby|xpath_table/,
];

export const ESCAPING_FUNCTION = new RegExp(
  `^(${ESCAPING_FUNCTIONS.map(({ source }) => source).join("|")})$`,
);
