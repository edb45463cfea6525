import { mayStartWith } from "./argument";
import { type Call, type Programs, READS, type Usage } from "./usage";

const readsFiles = (values = ""): Usage => ({ effect: "read", values, operands: ["reads"] });

/** Programs that only look, apart from the options and operands named here. */
export const readers: Programs = {
  [`basename dirname seq expr bc factor yes sleep tr cal ncal numfmt uname arch nproc whoami id groups logname
    users who w uptime tty locale getconf printenv free vmstat iostat mpstat lscpu lsblk lsusb lsmod lsb_release
    sw_vers ps pgrep pidof pstree which locate whereis whatis apropos clear tput netstat last`]: READS,

  [`cat tac rev nl sum cksum md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum comm cmp expand
    unexpand fmt pr tsort hexdump readlink realpath wc zcat gzcat bzcat xzcat lsattr getfacl df readelf size`]:
    readsFiles(),
  "head tail": readsFiles("-n -c --lines --bytes"),
  "ls dir vdir": readsFiles("--ignore --sort --format --time-style"),
  cut: readsFiles("-b -c -d -f --bytes --characters --delimiter --fields --output-delimiter"),
  paste: readsFiles("-d --delimiters"),
  join: readsFiles("-1 -2 -a -e -j -o -t -v"),
  column: readsFiles("-c -s -o -N"),
  fold: readsFiles("-w --width"),
  od: readsFiles("-A -j -N -t"),
  strings: readsFiles("-n -t -e"),
  shasum: readsFiles("-a --algorithm"),
  stat: readsFiles("-c --format --printf"),
  du: readsFiles("-d -B -t --max-depth --exclude --threshold"),
  diff: readsFiles("-C -U -I -x --exclude --label --ignore-matching-lines"),

  "grep egrep fgrep zgrep": {
    effect: "read",
    values: `-e -m -A -B -C -d -D --regexp --max-count --after-context --before-context --context --include
      --exclude --exclude-dir`,
    options: { "-f --file --exclude-from": "reads" },
    operands: ["text", "reads"],
    patternOptions: "-e -f --regexp --file",
  },
  rg: {
    effect: "read",
    values: `-e -g -t -T -m -A -B -C -d -j -M -r -E --regexp --glob --iglob --type --type-not --type-add --max-count
      --after-context --before-context --context --max-depth --max-columns --replace --sort --color --pre-glob`,
    options: { "-f --file --ignore-file": "reads", "--pre --hostname-bin": "program" },
    flags: "--files --ignore",
    operands: ["text", "reads"],
    patternOptions: "-e -f --regexp --file --files",
  },
  "fd fdfind": {
    effect: "read",
    values: "-e -t -d -E -S --extension --type --max-depth --exclude --size",
    options: { "-x -X --exec --exec-batch": "program" },
    operands: ["text", "reads"],
    // The command's own arguments cannot be told from fd's.
    inspect: (call) => call.has("-x -X --exec --exec-batch") && call.mark("opaque"),
  },
  jq: {
    effect: "read",
    values: "--indent --arg --argjson",
    options: { "-f --from-file": "reads" },
    operands: ["text", "reads"],
    patternOptions: "-f --from-file",
  },
  yq: {
    effect: "read",
    values: "-o -p -I --output-format --input-format --indent",
    unsafe: "-i --inplace --in-place -s --split-exp --split-exp-file --security-enable-system-operator",
    operands: ["text", "reads"],
    inspect: (call) =>
      call.has("-i --inplace --in-place") && call.use("overwrites", ...call.operands.slice(1)),
  },
  sort: {
    ...readsFiles("-k -t -S -T --key --field-separator --buffer-size --temporary-directory --parallel"),
    options: { "-o --output": "overwrites", "--compress-program": "program" },
  },
  uniq: { effect: "read", values: "-f -s -w", operands: ["reads", "overwrites"] },
  xxd: { effect: "read", values: "-c -g -l -o -s -n", optionsFirst: true, operands: ["reads", "overwrites"] },
  "base64 base32": { ...readsFiles("-w -b --wrap"), options: { "-o --output": "overwrites" } },
  "shuf iconv": { ...readsFiles("-n -i -f -t"), options: { "-o --output": "overwrites" } },
  // tree takes an option's value from the next word even within a cluster, so none is listed.
  tree: { ...readsFiles(), unsafe: "-o -R" },
  file: { ...readsFiles("-m -e -F -f -P"), unsafe: "-C --compile" },
  "less more": {
    ...readsFiles(),
    flags: "-N -S -R -r -F -X -i -I -n -s -E -e",
    closed: true,
    inspect: (call) => call.operands.some((operand) => mayStartWith(operand, "+")) && call.mark("opaque"),
  },
  man: { effect: "read", flags: "-a -f -k -w", options: { "-P --pager": "shell" }, closed: true },
  date: {
    effect: "read",
    values: "-d -r -v --date --reference --rfc-3339",
    options: { "-f --file": "reads" },
    flags: "-j -Iseconds -Iminutes -Ihours -Ins -Idate",
    unsafe: "-s --set",
    // An operand that is not a format is a time to set the clock to.
    inspect: (call) =>
      !call.has("-j") &&
      call.operands.some(({ start }) => !start.startsWith("+")) &&
      call.raise("destructive"),
  },
  hostname: {
    effect: "read",
    flags: "-s -f -d -i -I -A --short --fqdn --domain --ip-address --all-ip-addresses",
    closed: true,
    inspect: withoutOperands,
  },
  mount: { effect: "read", flags: "-l -v", values: "-t", closed: true, inspect: withoutOperands },
  ifconfig: { effect: "read", inspect: (call) => call.operands.length > 1 && call.raise("destructive") },
  top: { effect: "read", values: "-n -d -p -u -o -l", flags: "-b -c -H", closed: true },
  lsof: { effect: "read", unsafe: "-D" },
  ss: { effect: "read", unsafe: "-K -D --kill --diag" },
  dmesg: { effect: "read", flags: "-T -H -k -x -w --ctime --human", values: "-l --level", closed: true },
  journalctl: {
    effect: "read",
    values: "-u -p -t -o -g -S -U --unit --priority --identifier --output --grep --since --until",
    flags: "-n -f -e -x -r -k -b -q --lines --follow --no-pager --reverse --boot --user --utc --disk-usage",
    closed: true,
  },
};

function withoutOperands(call: Call): void {
  if (call.operands.length > 0) call.raise("destructive");
}
