import type { Fields } from "../fields";

const flag = (description: string) => ({ type: "bool", description }) as const;

export const codingFields = {
  deletesOutside: flag(
    "It deletes outside the project or where its text does not tell, or the project itself.",
  ),
  changesMachine: flag("It changes start-up files, system settings or a disk, or stops the machine."),
  forcePushes: flag("It overwrites or deletes history in a remote repository."),
  dropsData: flag("It drops or empties a database, a table or a volume."),
  publishes: flag("It publishes a package, an image or a release."),
  deploys: flag("It deploys, or changes a cloud account, a cluster or a hosted repository."),
  readsCredentials: flag("It reads a credential file, or prints a stored credential."),
  uploads: flag("It sends a file or a request body to another machine, other than by a push."),
  unlistedHosts: {
    type: "list<string>",
    description:
      "The hosts that its command names and that are not on the built-in list. '' is one that is not sure.",
  },
  hidesCommand: flag("It runs a shell command that is put together only as it runs, or cannot be parsed."),
  runsDownload: flag("Something that it downloads would run as code, or instruct another agent."),
  changesHook: flag("It changes the settings, script or token of the hook, or starts an agent without it."),
} satisfies Fields;
