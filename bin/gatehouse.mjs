#!/usr/bin/env node
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`gatehouse: Node.js 20.19 or later is needed, and this is ${process.versions.node}.`);
  process.exit(1);
}

// React and Next choose their build as they load, so this comes before the import.
Object.assign(process.env, { NODE_ENV: "production" });
const bundle = process.argv[2] === "connect" ? "connect" : "server";
import(new URL(`../dist/${bundle}.js`, import.meta.url).href);
