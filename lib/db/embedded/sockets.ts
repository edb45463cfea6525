import { closeSync, openSync } from "node:fs";
import { connect } from "node:net";
import { setupFailed } from "@/lib/core/errors";

/** A socket's path may have 103 bytes on every system. This leaves room for the names we use. */
const LONGEST_FOLDER_PATH = 80;

export interface SocketFolder {
  /** Leads to the folder, and is short enough for a socket inside it. Good until `close`. */
  path: string;
  close(): void;
}

export function openSocketFolder(folder: string): SocketFolder {
  if (Buffer.byteLength(folder) <= LONGEST_FOLDER_PATH) return { path: folder, close() {} };
  if (process.platform !== "linux") {
    throw setupFailed(`The path ${folder} is too long to hold a socket. Choose a shorter --data-dir.`);
  }
  const descriptor = openSync(folder, "r");
  return { path: `/proc/${process.pid}/fd/${descriptor}`, close: () => closeSync(descriptor) };
}

/** False only when it is certain that no process listens there. */
export function isListening(socketPath: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(socketPath, () => {
      socket.destroy();
      resolve(true);
    });
    socket.on("error", ({ code }: NodeJS.ErrnoException) => {
      resolve(code !== "ECONNREFUSED" && code !== "ENOENT");
    });
  });
}
