import { clientForm } from "./client";
import { commandForm } from "./command";
import { mysqlForm, postgresForm } from "./database";
import { filesForm } from "./files";
import { httpForm } from "./http";
import { openapiForm } from "./openapi";
import type { SourceForm } from "./source-form";
import { urlForm } from "./url";

/** A new kind of source is a file beside this one, and an entry here. */
export const sourceForms: SourceForm[] = [
  commandForm,
  urlForm,
  openapiForm,
  httpForm,
  postgresForm,
  mysqlForm,
  filesForm,
  clientForm,
];
