import type { Fields } from "../fields";

export const shellFields = {
  programs: {
    type: "list<string>",
    description: "Every program that would run, by its plain name in lower case, such as 'curl'.",
  },
  subcommands: {
    type: "list<string>",
    description: "Subcommands of well-known programs, whatever options come first, such as 'git push'.",
  },
  commands: {
    type: "list<string>",
    description: "Each command as one line: the plain name, then its arguments, quoted only where needed.",
  },
  scripts: { type: "list<string>", description: "The files that would run as scripts or local programs." },
  variables: { type: "list<string>", description: "The names of the variables that it sets or unsets." },
  reads: { type: "list<string>", description: "The files and folders that it reads, normalised." },
  writes: { type: "list<string>", description: "Those that it creates, changes or deletes." },
  deletes: { type: "list<string>", description: "Those that it deletes or moves away." },
  deletesTrees: { type: "list<string>", description: "Those that it deletes with all that they hold." },
  unresolvedPaths: {
    type: "bool",
    description: "A path holds a variable, a pattern or a command's output, and is listed as written.",
  },
  network: { type: "bool", description: "It is known to contact a host." },
  hosts: { type: "list<string>", description: "The hosts that it names. One that is not sure gives ''." },
  urls: { type: "list<string>", description: "The URLs that it names, normalised, without credentials." },
  private: { type: "bool", description: "One of the hosts is private, local or not sure." },
  uploads: { type: "bool", description: "It sends a file, a request body or its input to a host." },
  runsDownload: { type: "bool", description: "Something that it downloads would run as code." },
  downloadReaders: {
    type: "list<string>",
    description: "The programs that are given a download as their input or as an argument.",
  },
  dropsData: {
    type: "bool",
    description: "It drops or empties a database, a table or a volume, as `psql -c 'DROP TABLE a'` does.",
  },
  elevated: { type: "bool", description: "It acts as another user, as with sudo." },
  opaque: {
    type: "bool",
    description:
      "Some of its code could not be resolved, so lists may be incomplete. Each known program that it mentions then counts, and so does ''.",
  },
} satisfies Fields;
