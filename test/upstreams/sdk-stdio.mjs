// Usage: sdk-stdio.mjs [modern-only]
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createSdkServer } from "./sdk-server.mjs";

const state = {};
const options = process.argv[2] === "modern-only" ? { legacy: "reject" } : {};
serveStdio(({ era }) => createSdkServer({ era, state }), options);
