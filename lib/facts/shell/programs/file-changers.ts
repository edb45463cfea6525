import { posix } from "node:path";
import { literal, slice } from "./argument";
import type { Call, Programs, Role, Usage } from "./usage";

const INTO_FOLDER = "-t --target-directory";

/** `cp a b/` writes `b/a`, and only the disk knows whether `b` is a folder, so both are listed. */
function transfers(sourceRoles: Role[], targetRole: (call: Call) => Role, values = ""): Usage {
  return {
    effect: "write",
    values: `${INTO_FOLDER} -S --suffix ${values}`,
    flags: "-n --no-clobber -f --force -i --interactive -b --backup -u --update --remove-destination",
    inspect(call) {
      const sources = [...call.operands];
      const target = call.valuesOf(INTO_FOLDER).at(-1) ?? (sources.length > 1 ? sources.pop() : literal("."));
      if (!target) return;
      const role = targetRole(call);
      const mayBeFolder =
        sources.length > 1 || posix.extname(target.text) === "" || target.text.endsWith("/");
      call.use(role, target);
      for (const source of sources) {
        for (const sourceRole of sourceRoles) call.use(sourceRole, source);
        const name = source.text.split("/").findLast(Boolean);
        if (name && mayBeFolder) {
          call.use(role, { ...target, text: `${target.text}/${name}`, known: target.known && source.known });
        }
      }
    },
  };
}

const mayReplace = (call: Call) =>
  !call.has("-n --no-clobber") || call.has("-f --force -i --interactive -u --update --remove-destination");

const compressor: Usage = {
  effect: "read",
  values: "-S --suffix",
  flags: "-c -d -f -k -l -q -t -v -1 -9 --stdout --to-stdout --decompress --force --keep --list --test",
  closed: true,
  operands: ["reads"],
  inspect: (call) =>
    call.has("-c -l -t --stdout --to-stdout --list --test") || call.use("overwrites", ...call.operands),
};

/** Programs that create, change or delete the files that they are given. */
export const fileChangers: Programs = {
  mkdir: { effect: "write", values: "-m --mode", operands: ["creates"] },
  mkfifo: { effect: "write", values: "-m --mode", operands: ["creates"] },
  touch: { effect: "write", values: "-d -t -r --date --reference", operands: ["creates"] },
  mktemp: { effect: "write" },
  tee: {
    effect: "read",
    flags: "--append",
    inspect: (call) => call.use(call.has("-a --append") ? "appends" : "overwrites", ...call.operands),
  },
  cp: transfers(["reads"], (call) => (mayReplace(call) ? "overwrites" : "appends")),
  mv: transfers(["reads", "deletes"], () => "overwrites"),
  install: transfers(["reads"], () => "overwrites", "-m -o -g --mode --owner --group"),
  ln: transfers(["reads"], (call) =>
    call.has("-f --force -i --interactive -b --backup") ? "overwrites" : "appends",
  ),
  rm: {
    effect: "destructive",
    flags: "--recursive",
    inspect(call) {
      const mayRecurse = call.has("-r -R --recursive") || call.unsure;
      call.use(mayRecurse ? "deletesTree" : "deletes", ...call.operands);
    },
  },
  "rmdir unlink": { effect: "destructive", operands: ["deletes"] },
  "rimraf trash": { effect: "destructive", operands: ["deletesTree"] },
  shred: { effect: "destructive", values: "-n -s --iterations --size", operands: ["deletes"] },
  truncate: { effect: "destructive", values: "-s -r --size --reference", operands: ["overwrites"] },
  "chown chgrp": { effect: "destructive", operands: ["text", "overwrites"], patternOptions: "--reference" },
  chmod: { effect: "destructive", operands: ["text", "overwrites"], patternOptions: "--reference -r -w -x" },
  "sponge dos2unix unix2dos vi vim nvim nano ed ex emacs": {
    effect: "destructive",
    operands: ["overwrites"],
  },
  patch: {
    effect: "destructive",
    values: "-p",
    options: { "-i --input": "reads", "-o --output": "overwrites", "-d --directory": "folder" },
    operands: ["overwrites", "reads"],
  },
  split: {
    effect: "destructive",
    values: "-a -b -C -l -n",
    options: { "--filter": "shell" },
    operands: ["reads", "overwrites"],
  },
  dd: {
    effect: "read",
    inspect(call) {
      for (const operand of call.operands) {
        if (operand.start.startsWith("if=")) call.use("reads", slice(operand, 3));
        else if (operand.start.startsWith("of=")) call.use("overwrites", slice(operand, 3));
        else if (!operand.known) call.raise("destructive");
      }
    },
  },
  "gzip gunzip bzip2 bunzip2 xz unxz": compressor,
  zip: {
    effect: "destructive",
    options: { "-TT --unzip-command": "shell" },
    operands: ["overwrites", "reads"],
  },
  unzip: {
    effect: "read",
    options: { "-d": "overwrites" },
    flags: "-l -t -p -v -q -Z",
    closed: true,
    optionsFirst: true,
    operands: ["reads", "text"],
    inspect(call) {
      if (call.has("-l -t -p -v -Z")) return;
      const folder = call.operands.find((_, position) => call.operands[position - 1]?.text === "-d");
      call.use("overwrites", folder ?? call.valuesOf("-d")[0] ?? literal("."));
    },
  },
};
