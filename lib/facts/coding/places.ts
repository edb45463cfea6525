import { normalisePath } from "../path/read";
import type { Workspace } from "./workspace";

const ABSOLUTE = /^([/~]|[a-z]:\/)/i;
const A_HOME = /^(~[^/]*|\/root|\/var\/root|(\/home|([a-z]:|\/[a-z])?\/users)\/[^/]+)(?=\/|$)/i;
const TEMPORARY = /^(\/private)?\/(tmp|var\/tmp|var\/folders|dev\/shm)\/[^/*]/;
/** Stands for a working folder that the host did not name. */
const SOMEWHERE = "/srv/project";

/** Tells where paths lie in a workspace, by their text alone: links are not followed. */
export class Places {
  readonly root: string;
  readonly #cwd: string;
  readonly #home: string;

  constructor({ cwd, root, home }: Workspace) {
    this.#cwd = normalisePath(cwd || root || SOMEWHERE);
    this.root = root ? normalisePath(root) : this.#cwd;
    this.#home = home ? normalisePath(home) : (A_HOME.exec(this.#cwd)?.[0] ?? "~");
  }

  /** The absolute path. One that starts with a variable stays as it is. */
  locate(path: string, folder = "."): string {
    const slashed = path.replaceAll("\\", "/");
    if (slashed.startsWith("$")) return slashed;
    if (/^~(\/|$)/.test(slashed)) return normalisePath(this.#home + slashed.slice(1));
    if (ABSOLUTE.test(slashed)) return normalisePath(slashed);
    return normalisePath(`${folder === "." ? this.#cwd : this.locate(folder)}/${slashed}`);
  }

  /** The path with `~` for the home folder that it is in, whoever's that is. */
  fromHome(path: string): string {
    const home = this.#home !== "/" && isWithin(path, this.#home) ? this.#home : A_HOME.exec(path)?.[0];
    return home ? `~${path.slice(home.length)}` : path;
  }

  /** Below the project's folder. An agent that was started in the home folder does not own all that is there. */
  isInProject(path: string): boolean {
    if (path === this.root || !isWithin(path, this.root)) return false;
    return !isWithin(this.#home, this.root) || /^~\/[^/.][^/]*\//.test(this.fromHome(path));
  }

  isTemporary(path: string): boolean {
    return TEMPORARY.test(path) && !isWithin(this.root, path) && !isWithin(this.#home, path);
  }
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}
