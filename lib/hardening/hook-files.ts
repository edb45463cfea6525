import { readdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { z } from "zod";
import { HOME_FOLDER, HOME_SCRIPT, tokenFileFor } from "./settings";
import { SettingsText } from "./settings-text";
import { readText, writeText } from "./text-file";

const PRIVATE = { isPrivate: true };

/** The gate that each installation on this machine uses, by the path of its settings. */
const usesSchema = z.record(z.string(), z.string()).catch({});

/** What the hook needs in a person's home: its own script, where no cleared cache can take it, and the tokens. */
export class HookFiles {
  readonly #home: string;
  readonly #usesFile: string;

  constructor(home: string) {
    this.#home = home;
    this.#usesFile = this.expand(`${HOME_FOLDER}/installations.json`);
  }

  expand(path: string): string {
    return path.startsWith("~/") ? join(this.#home, path.slice(2)) : path;
  }

  async tokenFor(url: string): Promise<string | undefined> {
    return (await readText(this.expand(tokenFileFor(url))))?.trim();
  }

  async tokens(): Promise<string[]> {
    const folder = this.expand(HOME_FOLDER);
    const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith(".token"));
    const texts = await Promise.all(names.map((name) => readText(join(folder, name))));
    return texts.flatMap((text) => text?.trim() || []);
  }

  script(): Promise<string | undefined> {
    return readText(this.expand(HOME_SCRIPT));
  }

  async uses(): Promise<Record<string, string>> {
    const text = (await readText(this.#usesFile)) ?? "";
    return usesSchema.parse(new SettingsText(this.#usesFile, text).get([]));
  }

  async store(settings: string, { url, token, script }: { url: string; token: string; script: string }) {
    await writeText(this.expand(tokenFileFor(url)), `${token}\n`, PRIVATE);
    // Without it, a package.json further up would decide how Node.js reads the script. It starts sooner as CommonJS.
    await writeText(this.#manifest, '{ "type": "commonjs" }\n', PRIVATE);
    await writeText(this.expand(HOME_SCRIPT), script, PRIVATE);
    await this.#setUse(settings, url);
  }

  /** A token goes with the last installation that uses it, and the script with the last of all. */
  release(settings: string): Promise<void> {
    return this.#setUse(settings, undefined);
  }

  get #manifest(): string {
    return join(dirname(this.expand(HOME_SCRIPT)), "package.json");
  }

  async #setUse(settings: string, url: string | undefined): Promise<void> {
    const { [settings]: earlierUrl, ...others } = await this.uses();
    const uses = url ? { ...others, [settings]: url } : others;
    const needed = Object.values(uses).map(tokenFileFor);
    const remove = (path: string) => rm(this.expand(path), { force: true });

    if (earlierUrl && !needed.includes(tokenFileFor(earlierUrl))) await remove(tokenFileFor(earlierUrl));
    if (needed.length > 0) await writeText(this.#usesFile, `${JSON.stringify(uses, null, 2)}\n`, PRIVATE);
    else if (earlierUrl) await Promise.all([HOME_SCRIPT, this.#manifest, this.#usesFile].map(remove));
  }
}
