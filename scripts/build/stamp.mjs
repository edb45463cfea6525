import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { productFiles } from "./product-files.mjs";

/** Remembers what some output was made from. It goes by content, so a checkout or a copy makes nothing stale. */
export class Stamp {
  /**
   * @param {string} root
   * @param {{ inputs: string[], outputs: string[], file: string }} paths Files or folders below `root`.
   */
  constructor(root, { inputs, outputs, file }) {
    this.file = join(root, file);
    this.outputs = outputs.map((output) => join(root, output));
    this.digest = digestOf(root, inputs);
  }

  get fresh() {
    const complete = [this.file, ...this.outputs].every((path) => existsSync(path));
    return complete && readFileSync(this.file, "utf8") === this.digest;
  }

  /**
   * A build that fails or is interrupted leaves no stamp.
   * @param {() => unknown} build
   */
  async renew(build) {
    rmSync(this.file, { force: true });
    await build();
    writeFileSync(this.file, this.digest);
  }
}

/**
 * @param {string} root
 * @param {string[]} inputs
 */
function digestOf(root, inputs) {
  const hash = createHash("sha256");
  for (const path of productFiles(root, inputs)) {
    hash.update(`\0${path}\0`).update(readFileSync(join(root, path)));
  }
  return hash.digest("hex");
}
