import type { Workspace } from "@/lib/facts/coding/workspace";
import { hookHeaders } from "../wire";
import type { Header } from "./host";

/** Claude Code keeps a transcript in a folder named after the project's path, by default below the home folder. */
const TRANSCRIPT = /^(?:(?<home>.*)[\\/]\.claude|.*)[\\/]projects[\\/](?<project>[^\\/]+)[\\/]/;
const LONGEST_PATH = 4096;

/** The installed hook says where the project and the home folder are. Over plain HTTP, the transcript's path does. */
export function workspaceOf(
  { cwd = "", transcript }: { cwd?: string; transcript?: string | null },
  header: Header,
): Workspace {
  const { home = "", project } = TRANSCRIPT.exec(transcript?.slice(0, LONGEST_PATH) ?? "")?.groups ?? {};
  return {
    cwd,
    root: pathIn(header(hookHeaders.project)) || folderNamed(project, cwd) || cwd,
    home: pathIn(header(hookHeaders.home)) || home,
  };
}

function pathIn(header = ""): string {
  try {
    return decodeURIComponent(header);
  } catch {
    return header;
  }
}

/** The name is the path with a dash for everything but letters and digits, so it is as long as the path. */
function folderNamed(name: string | undefined, cwd: string): string | undefined {
  if (!name) return undefined;
  const folder = cwd.slice(0, name.length);
  const isWhole = /^[\\/]?$/.test(cwd.charAt(name.length));
  return isWhole && folder.replace(/[^A-Za-z0-9]/g, "-") === name ? folder : undefined;
}
