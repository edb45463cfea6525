import { existsSync } from "node:fs";
import { installWithApt, placesOnPath } from "./programs.mjs";
import { step } from "./run.mjs";

const PACKAGES = ["mariadb-server-core", "mariadb-client-core"];

export const HOW_TO_INSTALL = `The tests of MySQL sources need MariaDB, and start a server of their own. Install it:
  sudo apt-get install ${PACKAGES.join(" ")}    (Debian, Ubuntu)
  brew install mariadb                                            (macOS)`;

export function findMariaDb() {
  // An ordinary user's PATH lacks /usr/sbin.
  const [server, installer] = ["mariadbd", "mariadb-install-db"].map((name) =>
    [...placesOnPath(name), `/usr/sbin/${name}`].find((path) => existsSync(path)),
  );
  return server && installer ? { server, installer } : undefined;
}

export function ensureMariaDb() {
  if (findMariaDb()) return;
  step("Installing MariaDB");
  installWithApt(...PACKAGES);
  if (findMariaDb()) return;
  console.error(HOW_TO_INSTALL);
  process.exit(1);
}
