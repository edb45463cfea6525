import { isUtf8 } from "node:buffer";
import type { ProposedCall } from "../connector";
import { ENFORCED, type FilePreview, notEnforced } from "../preview";
import { counted, numeral } from "../wording";
import { diffTexts } from "./diff";
import { digestOf, MAX_READ_BYTES, MAX_TREE_ENTRIES, type PathState } from "./state";

type Description = Pick<FilePreview, "action" | "sentence"> & Partial<FilePreview>;

export function previewChange({ offer, arguments: args }: ProposedCall, states: PathState[]): FilePreview {
  const [first, destination] = states as [PathState, PathState?];
  const description = destination
    ? describeMove(first, destination)
    : offer.name === "write"
      ? describeWrite(first, String(args.content))
      : describeDelete(first, args.recursive === true);
  const isKnownWhole = states.every(({ tree }) => tree?.isComplete !== false);
  return {
    kind: "file",
    path: first.name,
    diff: [],
    entries: [],
    notes: [],
    ...description,
    ...(isKnownWhole
      ? { enforcement: ENFORCED, guard: { state: digestOf(states) } }
      : { enforcement: notEnforced(`The folder holds more than ${numeral(MAX_TREE_ENTRIES)} entries.`) }),
  };
}

const nothing = (cause: string): Description => ({
  action: "other",
  sentence: `Changes nothing, because ${cause}`,
});

function describeWrite(old: PathState, content: string): Description {
  if (old.kind !== "file" && old.kind !== "nothing") return nothing(`${old.name} is not a regular file`);
  const oldText = textOf(old);
  const { hunks: diff, added, removed, notes } = diffTexts(oldText ?? "", content);
  const lines = counted(added, "line");
  if (old.kind === "nothing")
    return { action: "create", sentence: `Creates ${old.name} with ${lines}`, diff, notes };

  if (oldText === undefined) {
    const sentence = `Replaces ${old.name} (${sizeOf(old)}) with ${lines}`;
    return { action: "overwrite", sentence, diff, notes: [whyNoText(old), ...notes] };
  }
  const change =
    added + removed > 0 ? `, adding ${lines} and removing ${numeral(removed)}` : " with the same text";
  return { action: "overwrite", sentence: `Overwrites ${old.name}${change}`, diff, notes };
}

function describeDelete(old: PathState, isRecursive: boolean): Description {
  const { name, kind, tree } = old;
  if (kind === "nothing") return nothing(`${name} does not exist`);
  if (kind === "other") return { action: "delete", sentence: `Deletes the link or special file ${name}` };
  if (!tree) return { action: "delete", sentence: `Deletes ${name} (${sizeOf(old)})`, ...contentsOf(old) };

  if (tree.firstNames.length === 0) return { action: "delete", sentence: `Deletes the empty folder ${name}` };
  if (!isRecursive) return nothing(`the folder ${name} is not empty`);
  const sentence = `Deletes the folder ${name} and all that it holds (${sizeOf(old)})`;
  return { action: "delete", sentence, grave: "delete", ...contentsOf(old) };
}

function describeMove(moved: PathState, old: PathState): Description {
  if (moved.kind === "nothing") return nothing(`${moved.name} does not exist`);
  if (moved.name === old.name || (old.kind !== "nothing" && (moved.tree || old.tree))) {
    return nothing(`something is already at ${old.name}`);
  }
  const sentence = `Moves ${moved.tree ? "the folder " : ""}${moved.name} (${sizeOf(moved)}) to ${old.name}`;
  const move = { action: "move", destination: old.name } as const;
  if (old.kind === "nothing") return { ...move, sentence, ...(moved.tree && contentsOf(moved)) };
  return {
    ...move,
    sentence: `${sentence}, destroying the file that is there (${sizeOf(old)})`,
    ...contentsOf(old),
  };
}

/** A folder's first entries, or a file's text as lines removed. */
function contentsOf(state: PathState): Partial<FilePreview> {
  const { tree } = state;
  if (tree) {
    const more = tree.files + tree.folders - tree.firstNames.length;
    const note = `The list leaves out ${tree.isComplete ? "" : "more than "}${counted(more, "path")}.`;
    return { entries: tree.firstNames, notes: more > 0 ? [note] : [] };
  }
  const text = textOf(state);
  if (text === undefined) return { notes: [whyNoText(state)] };
  const { hunks, notes } = diffTexts(text, "");
  return { diff: hunks, notes };
}

function textOf({ content }: PathState): string | undefined {
  return content && isUtf8(content) && !content.includes(0) ? content.toString() : undefined;
}

function whyNoText({ content, bytes }: PathState): string {
  const cause = content ? "it is not text" : bytes > MAX_READ_BYTES ? "it is too large" : "it cannot be read";
  return `The content that is lost is not shown, because ${cause}.`;
}

function sizeOf({ bytes, tree }: PathState): string {
  if (!tree) return counted(bytes, "byte");
  return `${tree.isComplete ? "" : "at least "}${counted(tree.files, "file")}, ${counted(bytes, "byte")}`;
}
