import { awk } from "./awk";
import { builtins } from "./builtins";
import { fileChangers } from "./file-changers";
import { find } from "./find";
import { git } from "./git";
import { interpreters } from "./interpreters";
import { networkClients } from "./network-clients";
import { compile, type Grammar } from "./options";
import { readers } from "./readers";
import { sed } from "./sed";
import { tar } from "./tar";
import { tools } from "./tools";
import { byName } from "./usage";
import { wrappers } from "./wrappers";

const USAGES = byName({
  ...builtins,
  ...readers,
  ...fileChangers,
  ...networkClients,
  ...wrappers,
  ...interpreters,
  ...tools,
  "awk gawk mawk nawk": awk,
  "find gfind": find,
  "sed gsed": sed,
  "tar gtar bsdtar": tar,
  git,
});

const GRAMMARS = new Map([...USAGES].map(([name, usage]) => [name, compile(usage)]));

const VERSIONED = /^(python|pypy|pip|perl|ruby|php|lua|node)[\d.]+$/;

export function grammarOf(program: string): Grammar | undefined {
  return GRAMMARS.get(VERSIONED.exec(program)?.[1] ?? program);
}
