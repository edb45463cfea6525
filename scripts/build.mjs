import { ensureBuilt } from "./build/product.mjs";

await ensureBuilt();
