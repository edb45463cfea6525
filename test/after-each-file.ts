import { afterAll } from "vitest";
import { dropDatabases } from "./database";

afterAll(dropDatabases);
