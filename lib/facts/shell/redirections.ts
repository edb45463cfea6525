import type { Redirect, Redirection } from "unbash";
import { noteHost } from "./hosts";
import { type Argument, mayStartWith, type Stream, slice } from "./programs/argument";
import type { Session } from "./session";
import { readHereDocument, readWord } from "./words";

const SOCKETS = ["/dev/tcp/", "/dev/udp/"];

/** Notes what the redirections do, and runs `read` with the input that they leave it. */
export function withRedirections(
  session: Session,
  redirections: readonly Redirection[],
  piped: Stream,
  read: (input: Stream) => Stream,
): Stream {
  if (redirections.length === 0) return read(piped);
  const { ledger, files, variables } = session;
  const start = ledger.downloads;
  const outputs: [Redirect["operator"], Argument][] = [];
  let input = piped;
  let onlyFeedsText = true;

  for (const redirection of redirections) {
    const { descriptor, operator } = redirection;
    if (descriptor?.type === "FileDescriptorVariable") variables.assign(descriptor.name, undefined, "shell");

    const before = ledger.downloads;
    let text: string | undefined;
    let written: string | undefined;
    if (redirection.type === "Redirect") {
      const target = redirection.target && readWord(session, redirection.target, piped);
      if (target && opensOutputForReading(redirection, target)) ledger.raise("destructive");
      if (target && opensFile(session, redirection.operator, target)) {
        if (operator.startsWith("<")) files.use("reads", target);
        if (operator.includes(">")) outputs.push([redirection.operator, target]);
      }
    } else {
      const content =
        redirection.type === "HereDoc"
          ? readHereDocument(session, redirection, piped)
          : redirection.target && readWord(session, redirection.target, piped);
      if (content?.known) text = content.text;
      else written = content?.text;
    }

    onlyFeedsText &&= text !== undefined;
    const isInput = descriptor
      ? descriptor.type === "FileDescriptor" && descriptor.value === 0
      : operator[0] === "<";
    if (isInput) input = { text, written, supplied: true, downloaded: ledger.downloads > before };
  }

  // Files are opened before the command runs, and so before any `cd` in it.
  const { folders } = files;
  const output = read(input);
  const holdsDownload = input.downloaded || ledger.downloads > start;
  files.apart(() => {
    files.folders = folders;
    for (const [operator, file] of outputs) {
      files.use(operator.endsWith(">>") ? "appends" : "overwrites", file, holdsDownload);
      if (output.text) files.fill(file, output.text);
    }
  });
  return onlyFeedsText
    ? output
    : { numeric: output.numeric && redirections.every(({ operator }) => operator === "<") };
}

/** After `1<file` or `>&0`, writing to `/dev/stdout` opens that file anew and empties it. */
function opensOutputForReading({ descriptor, operator }: Redirect, target: Argument): boolean {
  const isOutput = descriptor
    ? descriptor.type === "FileDescriptor" && [1, 2].includes(descriptor.value)
    : operator === ">&";
  return isOutput && (operator === "<" || (operator.endsWith("&") && !/^[12-]$/.test(target.text)));
}

/** False for a copy of a descriptor, and for a connection, which is noted here. */
function opensFile({ ledger }: Session, operator: Redirect["operator"], target: Argument): boolean {
  if (operator.endsWith("&") && target.known && /^(\d+-?|-)$/.test(target.text)) return false;

  // Bash expands the name of a file after `>&` a second time.
  if (operator === ">&" && /[$`]/.test(target.text)) ledger.mark("opaque");

  const socket = SOCKETS.find((prefix) => target.start.startsWith(prefix));
  if (socket) {
    noteHost(ledger, slice(target, socket.length));
    if (operator.includes(">")) ledger.mark("uploads");
  } else if (SOCKETS.some((prefix) => mayStartWith(target, prefix))) ledger.raise("destructive");
  return !socket;
}
