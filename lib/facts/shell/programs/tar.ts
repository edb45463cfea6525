import { literal, slice } from "./argument";
import type { Call, Usage } from "./usage";

const LISTS = "-t --list";
const EXTRACTS = "-x --extract --get";

export const tar: Usage = {
  effect: "read",
  bareCluster: true,
  values: "-f --file -C --directory --exclude --strip-components --checkpoint-action",
  options: {
    "-I -F --use-compress-program --to-command --info-script --new-volume-script": "shell",
    "--rsh-command --rmt-command": "program",
    "-T -X --files-from --exclude-from": "reads",
  },
  flags: `${LISTS} -v -z -j -J --verbose --gzip --bzip2 --xz --zstd --wildcards --checkpoint`,
  unsafe: `${EXTRACTS} --remove-files`,
  closed: true,
  inspect(call) {
    for (const action of call.valuesOf("--checkpoint-action")) {
      call.use("shell", slice(action, action.text.indexOf("=") + 1));
    }
    const onlyReadsArchive = call.has(`${LISTS} ${EXTRACTS}`);
    for (const archive of call.valuesOf("-f --file")) {
      // GNU tar takes `host:file` to be on another machine.
      if (/^[^/]*:/.test(archive.text)) call.use("host", archive);
      else if (!archive.known && !archive.start.includes("/")) call.raise("destructive");
      call.use(onlyReadsArchive ? "reads" : "overwrites", archive);
    }
    if (call.has(EXTRACTS)) call.use("overwrites", folderOf(call));
    if (onlyReadsArchive) return;
    call.raise("destructive");
    call.use("folder", folderOf(call));
    call.use("reads", ...call.operands);
    if (call.has("--remove-files")) call.use("deletesTree", ...call.operands);
  },
};

function folderOf(call: Call) {
  return call.valuesOf("-C --directory").at(-1) ?? literal(".");
}
