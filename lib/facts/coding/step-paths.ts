import type { Step } from "../shell/step";
import type { Expander } from "./expander";
import type { Places } from "./places";

/** What `find` or `xargs` supplies. */
export const FOUND = "{}";

/** Finds where the paths of a command line lie in its workspace. */
export class StepPaths {
  constructor(
    readonly expander: Expander,
    readonly places: Places,
  ) {}

  /** A step's paths are relative to the command line's start already, unless they begin with a variable. */
  locate(step: Step, paths: string[]): string[] {
    return paths.flatMap((path) => {
      const folders = path.startsWith("$") ? step.folders : ["."];
      // A command's output is as unknown as a variable.
      const texts = this.expander.expand(path.replace("`", "$$("));
      return texts.flatMap((text) => folders.map((folder) => this.places.locate(text, folder)));
    });
  }

  /** In the form that the lists of sensitive files take. */
  fromHome(step: Step, paths: string[]): string[] {
    return this.locate(step, paths).map((path) => this.places.fromHome(path));
  }
}
