import type { Delivery } from "../connector";
import { systemCodeOf } from "../faults";
import { errorAnswer } from "../tools";

/** A reason why a file operation was not done, for the agent. It never names a path on this machine. */
export class FileRefusal extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** What a guarded call acts on is no longer as its preview found it. */
export class FileChanged extends Error {}

const SYSTEM_REFUSALS: Record<string, [code: string, message: string]> = {
  ENOENT: ["FILE_NOT_FOUND", "There is no such file or folder."],
  ENOTDIR: ["NOT_A_FOLDER", "A part of the path is a file, not a folder."],
  EISDIR: ["NOT_A_FILE", "The path is a folder."],
  EEXIST: ["FILE_EXISTS", "Something has appeared at that path. Call again to replace it."],
  ENOTEMPTY: [
    "FOLDER_NOT_EMPTY",
    "The folder is not empty. Pass recursive: true to delete all that it holds.",
  ],
  EACCES: ["ACCESS_DENIED", "The file system does not allow it."],
  EPERM: ["ACCESS_DENIED", "The file system does not allow it."],
  EROFS: ["ACCESS_DENIED", "The file system is read-only."],
  ELOOP: ["PATH_INVALID", "The path leads through a loop of links."],
  ENAMETOOLONG: ["PATH_INVALID", "The path is too long."],
  ENOSPC: ["DISK_FULL", "There is no space left. Nothing was changed."],
  EDQUOT: ["DISK_FULL", "There is no space left. Nothing was changed."],
  EXDEV: ["PATH_INVALID", "The two paths are on different file systems."],
};

/** Rethrows an error that does not say what became of the operation. */
export function answerRefusal(error: unknown): Delivery {
  if (error instanceof FileChanged) return { kind: "effect_changed" };
  if (error instanceof FileRefusal) return errorAnswer(error.code, error.message);
  const refusal = SYSTEM_REFUSALS[systemCodeOf(error)];
  if (!refusal) throw error;
  return errorAnswer(...refusal);
}
