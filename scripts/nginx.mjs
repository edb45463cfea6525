import { existsSync } from "node:fs";
import { installWithApt, placesOnPath } from "./programs.mjs";
import { step } from "./run.mjs";

/** Returns the program's path, and installs it first if it can. */
export function ensureNginx() {
  // An ordinary user's PATH lacks /usr/sbin.
  const find = () => [...placesOnPath("nginx"), "/usr/sbin/nginx"].find((path) => existsSync(path));
  if (!find()) {
    step("Installing nginx");
    installWithApt("nginx-light");
  }
  const program = find();
  if (program) return program;
  console.error("The soak puts nginx in front of its replicas. Install it: sudo apt-get install nginx-light");
  process.exit(1);
}
