import { commandForm } from "./command";
import type { SourceForm } from "./source-form";
import { urlForm } from "./url";

/** A new kind of source is a file beside this one, and an entry here. */
export const sourceForms: SourceForm[] = [commandForm, urlForm];
