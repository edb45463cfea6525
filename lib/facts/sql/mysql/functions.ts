import type { FunctionNature } from "../reading";
import { ESCAPING_WORD } from "./escapes";

/** Built into both MySQL 8 and MariaDB, where a built-in wins over a stored function of the same name. */
export const HARMLESS_IN_MYSQL = new Set(
  `avg bit_and bit_or bit_xor count group_concat json_arrayagg json_objectagg max min std stddev stddev_pop
  stddev_samp sum var_pop var_samp variance cume_dist dense_rank first_value lag last_value lead nth_value ntile
  percent_rank rank row_number
  coalesce greatest if ifnull isnull least nullif
  abs acos asin atan atan2 ceil ceiling conv cos cot crc32 degrees exp floor ln log log10 log2 mod pi pow power
  radians rand round sign sin sqrt tan truncate bit_count
  ascii bin bit_length char char_length character_length concat concat_ws elt field find_in_set format from_base64
  hex insert instr lcase left length locate lower lpad ltrim mid oct octet_length ord quote regexp_instr
  regexp_replace regexp_substr repeat replace reverse right rpad rtrim soundex space strcmp substr substring
  substring_index to_base64 trim ucase unhex upper md5 sha sha1 sha2 uuid inet_aton inet_ntoa inet6_aton inet6_ntoa
  adddate addtime convert_tz curdate current_date current_time current_timestamp curtime date date_add date_format
  date_sub datediff day dayname dayofmonth dayofweek dayofyear from_days from_unixtime hour last_day localtime
  localtimestamp makedate maketime microsecond minute month monthname now period_add period_diff quarter
  sec_to_time second str_to_date subdate subtime sysdate time time_format time_to_sec timediff timestamp
  timestampadd timestampdiff to_days to_seconds unix_timestamp utc_date utc_time utc_timestamp week weekday
  weekofyear year yearweek
  json_array json_array_append json_contains json_contains_path json_depth json_extract json_insert json_keys
  json_length json_merge_patch json_object json_overlaps json_quote json_remove json_replace json_search json_set
  json_type json_unquote json_valid json_value
  charset collation connection_id current_user database schema session_user system_user user version`.split(
    /\s+/,
  ),
);

const SIDE_EFFECT =
  /^(sleep|benchmark|load_file|get_lock|release_(all_)?locks?|last_insert_id|nextval|setval|\w+_(pos|gtid)_wait)$/;

/** `path` is in lower case. */
export function natureInMysql(path: string[]): FunctionNature {
  const name = path.at(-1) ?? "";
  if (SIDE_EFFECT.test(name) || ESCAPING_WORD.test(name)) return "side effect";
  return path.length === 1 && HARMLESS_IN_MYSQL.has(name) ? "harmless" : "unknown";
}
