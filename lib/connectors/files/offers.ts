import type { Offer } from "../connector";
import { objectSchema, toolOffer } from "../tools";
import type { FilesSettings } from "./settings";

const path = (description: string) => ({ type: "string", maxLength: 4096, description });
const FILE = path("The file's path, relative to the source's folder.");
const FOLDER = path("A folder's path, relative to the source's folder. By default, that folder itself.");

const readingOffers: Offer[] = [
  toolOffer({
    name: "list",
    description: "Lists the files and folders in a folder, with their sizes.",
    effect: "read",
    inputSchema: objectSchema({
      path: FOLDER,
      recursive: { type: "boolean", description: "Also list subfolders, but for .git and node_modules." },
    }),
  }),
  toolOffer({
    name: "read",
    description: "Returns a file's content. Give startLine or lines to read a part of a text file.",
    effect: "read",
    inputSchema: objectSchema(
      {
        path: FILE,
        startLine: { type: "integer", minimum: 1, maximum: 2 ** 31, description: "The first line is 1." },
        lines: { type: "integer", minimum: 1, maximum: 2 ** 31, description: "How many lines to return." },
      },
      ["path"],
    ),
  }),
  toolOffer({
    name: "search",
    description:
      "Finds text in file names and text files, ignoring letter case. Skips .git and node_modules.",
    effect: "read",
    inputSchema: objectSchema(
      { query: { type: "string", minLength: 1, maxLength: 1000, description: "Plain text." }, path: FOLDER },
      ["query"],
    ),
  }),
];

const changingOffers: Offer[] = [
  toolOffer({
    name: "write",
    description: "Creates a text file, with any folders that it needs, or replaces its whole content.",
    effect: "destructive",
    inputSchema: objectSchema({ path: FILE, content: { type: "string" } }, ["path", "content"]),
  }),
  toolOffer({
    name: "move",
    description: "Moves or renames a file or a folder. A file replaces one that is at the destination.",
    effect: "destructive",
    inputSchema: objectSchema({ from: path("What to move."), to: path("Its whole new path.") }, [
      "from",
      "to",
    ]),
  }),
  toolOffer({
    name: "delete",
    description: "Deletes a file or a folder for good.",
    effect: "destructive",
    inputSchema: objectSchema(
      {
        path: path("What to delete, relative to the source's folder."),
        recursive: { type: "boolean", description: "Needed for a folder that is not empty." },
      },
      ["path"],
    ),
  }),
];

export function filesOffers({ readOnly }: FilesSettings): Offer[] {
  return readOnly ? readingOffers : [...readingOffers, ...changingOffers];
}
