import { type Argument, literal, slice } from "./argument";
import { type Call, CONNECTS, type Programs, type Usage } from "./usage";

const CURL_BODIES = `-d --data --data-ascii --data-binary --data-raw --data-urlencode --json -F --form
  --form-string`;
const SSH_VALUES = "-B -b -c -D -E -e -I -L -l -m -O -o -P -p -Q -R -S -w";

/** `host:path`, `user@host:path` or a URL, as scp, rsync and git tell them from local paths. */
export function isRemote({ text }: Argument): boolean {
  return /^[^/]*:/.test(text);
}

const toHost = (values: string): Usage => ({ ...CONNECTS, values, operands: ["host", "text"] });

/** Programs that contact a host. None is a read, because even a request for a page can carry data out. */
export const networkClients: Programs = {
  curl: {
    ...CONNECTS,
    values: `${CURL_BODIES} -A -b -C -e -H -m -r -u -U -w -X -y -Y -z -K --config --user-agent --cookie
      --continue-at --referer --header --max-time --connect-timeout --range --user --proxy-user --write-out --request
      --retry --retry-delay --retry-max-time --max-redirs --max-filesize --limit-rate --proto --proto-redir
      --oauth2-bearer --aws-sigv4 --interface --noproxy --resolve --connect-to --unix-socket --url-query`,
    options: {
      "--url": "url",
      "-x --proxy --preproxy --socks4 --socks5 --socks5-hostname --doh-url": "host",
      "-o --output -D --dump-header -c --cookie-jar --trace --trace-ascii --stderr --output-dir":
        "overwrites",
      "-T --upload-file": "sends",
      "-E --cert --key --cacert --netrc-file": "reads",
    },
    flags: "--head --netrc --remote-name",
    operands: ["url"],
    inspect(call) {
      if (call.has(CURL_BODIES)) call.mark("uploads");
      for (const value of call.valuesOf(`${CURL_BODIES} -H --header --url-query`)) sendNamedFile(call, value);
      if (call.has("-O --remote-name")) saveUnderOwnNames(call);
      // These send the request somewhere other than where its URL says.
      if (call.has("-K --config --resolve --connect-to --unix-socket")) call.use("host", literal(""));
    },
  },
  wget: {
    ...CONNECTS,
    values: `-t -T -w -U -l -A -R -D -e -i --execute --input-file --tries --timeout --wait --user-agent --header --level
      --accept --reject --user --password --method --limit-rate --post-data --body-data`,
    options: {
      "-O --output-document -o --output-file -P --directory-prefix": "overwrites",
      "--post-file --body-file": "sends",
      "--use-askpass": "program",
    },
    operands: ["url"],
    inspect(call) {
      if (call.has("--post-data --body-data")) call.mark("uploads");
      if (call.has("-e -i --execute --input-file")) call.use("host", literal(""));
      if (!call.has("-O --output-document --spider")) saveUnderOwnNames(call);
    },
  },
  "http https xh": {
    ...CONNECTS,
    values: "-a -A -p --auth --auth-type --print --session --timeout --raw",
    options: { "-o --output": "overwrites" },
    inspect(call) {
      const [url, ...items] = call.operands.filter(({ text }) => !/^[A-Z]+$/.test(text));
      if (url) call.use("url", url);
      if (items.length > 0 || call.input.supplied || call.has("--raw")) call.mark("uploads");
      for (const item of items) sendNamedFile(call, item);
    },
  },
  "aria2c axel lynx w3m links": { ...CONNECTS, options: { "-o": "overwrites" }, operands: ["url"] },
  "ssh autossh": {
    ...CONNECTS,
    values: SSH_VALUES,
    options: { "-i -F": "reads", "-J -W": "host" },
    operands: ["host", "line"],
    inspect(call) {
      inspectSshSettings(call);
      if (!call.input.supplied) return;
      call.mark("uploads");
      if (call.operands.length === 1) call.runInput("shell");
    },
  },
  scp: {
    ...CONNECTS,
    values: "-c -l -o -P",
    options: { "-i -F": "reads", "-J": "host", "-S": "program" },
    inspect(call) {
      inspectSshSettings(call);
      inspectCopy(call);
    },
  },
  rsync: {
    effect: "destructive",
    values: "-f --filter --exclude --include --port --chmod --chown --bwlimit --timeout",
    options: { "-e --rsh --rsync-path": "shell", "--exclude-from --include-from --files-from": "reads" },
    inspect(call) {
      inspectCopy(call);
      const target = call.operands.at(-1);
      const deletes = call.has(
        "--del --delete --delete-before --delete-during --delete-after --delete-excluded",
      );
      if (deletes && target && !isRemote(target)) call.use("deletesTree", target);
    },
  },
  "sftp ftp lftp tftp": { ...toHost("-b -i -o -P -u -e"), marks: ["network", "uploads"] },
  "nc ncat netcat telnet": {
    ...toHost("-i -p -q -s -w -X"),
    options: { "-e -c --exec --sh-exec": "shell", "-x --proxy": "host" },
    inspect: (call) => call.input.supplied && call.mark("uploads"),
  },
  socat: {
    ...CONNECTS,
    marks: ["network", "uploads"],
    inspect(call) {
      for (const address of call.operands) {
        const target = slice(address, address.text.indexOf(":") + 1);
        if (/^(exec|system|shell):/i.test(address.text)) call.use("code", target);
        else if (/^(tcp|udp|sctp|ssl|openssl|socks|proxy)[\w-]*:/i.test(address.text))
          call.use("host", target);
      }
    },
  },
  "ping ping6 traceroute tracepath mtr": toHost("-c -i -I -m -s -t -w -W"),
  "dig host nslookup whois nmap ssh-keyscan ssh-copy-id mosh": {
    ...CONNECTS,
    values: "-t -p -i",
    inspect: (call) => call.use("host", ...call.operands.filter(({ text }) => !/^(\+.*|[A-Z]+)$/.test(text))),
  },
  "mail mailx sendmail mutt": { ...CONNECTS, marks: ["network", "uploads"] },
  openssl: {
    effect: "destructive",
    options: { "-connect -proxy": "host", "-in -key": "reads", "-out -keyout": "overwrites" },
  },
  "psql pg_dump pg_restore createdb dropdb mysql mariadb mysqldump mysqladmin redis-cli mongosh mongo": {
    effect: "destructive",
    options: { "-h --host": "host" },
  },
};

/** `@file`, `name=@file` and `name=<file` send a file. */
function sendNamedFile(call: Call, value: Argument): void {
  const [, lead, name] = /^([\w.[\]-]*(?:=?@|=<))([^;]*)/.exec(value.text) ?? [];
  if (lead && name) call.use("sends", slice(value, lead.length, lead.length + name.length));
}

function saveUnderOwnNames(call: Call): void {
  for (const url of call.operands) {
    const name = /^[^?#]*/.exec(url.text)?.[0].split("/").at(-1);
    if (name) call.use("overwrites", { ...literal(name), known: url.known });
  }
}

function inspectSshSettings(call: Call): void {
  for (const setting of call.valuesOf("-o")) {
    const [lead = "", key = ""] = /^\s*(\w*)[\s=]*/.exec(setting.text) ?? [];
    if (/command$/i.test(key)) call.use("shell", slice(setting, lead.length));
    if (/^(hostname|proxyjump)$/i.test(key)) call.use("host", slice(setting, lead.length));
  }
}

function inspectCopy(call: Call): void {
  const target = call.operands.at(-1);
  if (!target) return;
  const leaves = isRemote(target) || (!target.known && !/[/~]/.test(target.start));
  call.use(leaves ? "host" : "overwrites", target);
  for (const source of call.operands.slice(0, -1)) {
    if (isRemote(source)) call.use("host", source);
    else call.use(leaves ? "sends" : "reads", source);
  }
}
