/** Where a coding agent works. Its host says so, never its model. Each is an absolute path, or empty if unknown. */
export interface Workspace {
  /** Where relative paths start. */
  cwd: string;
  /** The project's folder. */
  root: string;
  home: string;
}

/** The argument that holds it. */
export const WORKSPACE = "workspace";

/** What a tool does with the files that its path arguments name. */
export type FileAccess = "none" | "reads" | "writes" | "any";
