import { namesIn } from "../shell/programs/usage";
import { hasArgument, type Step } from "../shell/step";

export type Shipping = "publishes" | "deploys";

const setOf = (names: string) => new Set(namesIn(names));

/** Programs that keep packages or images, and the verbs by which they change a registry. */
const PACKAGERS =
  setOf(`npm pnpm yarn bun deno jsr lerna changeset changesets cargo gem twine uv poetry pdm hatch flit
  maturin rye nuget dotnet dart flutter mix pod vsce ovsx anaconda conan cabal stack luarocks choco snapcraft docker
  podman nerdctl buildah docker-compose crane oras ko helm buf`);
const PUBLISHING = setOf("publish unpublish deprecate yank push upload hex.publish");
const PACKAGING =
  setOf(`install i add remove rm uninstall update upgrade view info show search list ls help run exec x
  dlx test build logs pull init new create tag why`);
/** Unless told to rehearse, these publish whenever they run. */
const RELEASERS = setOf("semantic-release release-it np goreleaser jreleaser pkg-pr-new clean-publish");

/** Programs that manage something hosted. The first word that is either kind of verb says what they do. */
const OPERATORS =
  setOf(`kubectl oc helm helmfile kn istioctl argocd flux skaffold terraform tofu terragrunt pulumi cdk
  aws-cdk cdktf sam serverless sls sst vercel netlify netlify-cli ntl wrangler firebase firebase-tools fly flyctl heroku
  railway aws az azd func gcloud gsutil doctl eksctl amplify eb copilot kamal nomad cf ibmcloud oci hcloud s3cmd eas`);
const CHANGING =
  setOf(`deploy redeploy publish up apply install upgrade uninstall rollback promote release create delete
  destroy down remove rm rb mb update set unset put add patch replace edit scale restart undo drain cordon taint label
  annotate expose autoscale start stop terminate reboot modify attach detach import push upload submit invoke register
  deregister reset execute enable disable bootstrap launch`);
const LOOKING =
  setOf(`get list ls describe show logs log status view plan preview diff validate init fmt lint template
  synth build package test dev local emulators version help whoami info config configure login auth repo dependency dep
  plugin components extension wait top explain output history search pull tail generate new completion exec kustomize
  link env inspect kubeconfig`);
const COPYING = setOf("cp sync rsync mv");
const DEPLOYERS = setOf("surge gh-pages ansible-playbook cap");

const TASK_RUNNERS =
  setOf(`make gmake just task mage rake invoke inv fab tox nox gradle gradlew mvn mvnw sbt lein mill nx
  turbo grunt gulp fastlane mise`);
const RUNS_SCRIPTS = setOf("npm pnpm yarn bun deno composer lerna bazel");
/** Their operands are files and folders, which may be named anything. */
const CHECKERS = setOf(
  "pytest jest vitest eslint prettier biome ruff black flake8 mypy pylint shellcheck yamllint code",
);
const REHEARSAL = /^(tests?|spec|check|lint|dry|dryrun|local|validate|verify|plan|diff|pre|prepare)$/;
const MAKES_A_BUILD =
  /^(build|assemble|bundle|compile|install|package|pack|clean|run|notes?|changelog|version|mode)$/;

/** Whether it publishes or deploys, by what its program is known to do or by what its task is called. */
export function shippingOf(step: Step): Shipping | undefined {
  // A script need not heed `--dry-run`.
  return taskNamesOf(step).map(meaningOf).find(Boolean) ?? (isRehearsal(step) ? undefined : byProgram(step));
}

function isRehearsal({ args }: Step): boolean {
  const line = args.map(({ text }) => (/\s/.test(text) ? "…" : text)).join(" ");
  return (
    /(^| )(--dry-?run(=(true|client|server))?|--help|--version$|--snapshot|--syntax-check|--check)( |$)/.test(
      line,
    ) && !/--no-dry-?run|--dry-?run[= ](false|none)/.test(line)
  );
}

function byProgram(step: Step): Shipping | undefined {
  const { program, words } = step;
  if (publishes(step)) return "publishes";
  if (DEPLOYERS.has(program) || (OPERATORS.has(program) && changesHosted(step))) return "deploys";

  const line = `${program} ${words.slice(0, 3).join(" ")} `;
  if (/^(gh|glab) release (create|upload|edit|delete)/.test(line)) return "publishes";
  if (
    /^(gh|glab) (repo (create|delete|archive|rename|edit)|(secret|variable) (set|delete)|(pr|mr) merge|workflow run|(ssh|gpg)-key add) /.test(
      line,
    )
  )
    return "deploys";
  if (
    /^(docker (stack (deploy|rm)|service (create|update|rm))|supabase (db push|secrets set)|deno deploy) /.test(
      line,
    )
  )
    return "deploys";
  if (
    program === "git" &&
    words.includes("push") &&
    words.some((word) => /^(heroku|dokku|gh-pages)$|:gh-pages$/.test(word))
  )
    return "deploys";

  if (CHECKERS.has(program) || (step.isKnown && step.scripts.length === 0)) return undefined;
  const operands = step.isKnown ? words.slice(1, 3) : words.slice(0, 2);
  const verb = operands.find((word) => LOOKING.has(word) || /^((gh-)?deploy|publish|upload)$/.test(word));
  return verb && !LOOKING.has(verb) ? meaningOf(verb) : undefined;
}

function publishes(step: Step): boolean {
  const { program, words } = step;
  if (RELEASERS.has(program)) return !words.some((word) => /^(build|check|init|healthcheck)$/.test(word));
  if (program === "skopeo")
    return /^(copy|sync)$/.test(words[0] ?? "") && /^docker:/.test(words.at(-1) ?? "");
  if (!PACKAGERS.has(program)) return false;
  if (hasArgument(step, /^--push(=true)?$|type=registry|push=true/)) return true;
  if (
    /^(dist-tag (add|rm)|owner (add|rm)|buildx imagetools create|release) /.test(
      `${words.slice(0, 3).join(" ")} `,
    )
  )
    return true;

  const verb = words.find((word) => PUBLISHING.has(word) || PACKAGING.has(word)) ?? "";
  if (program === "ko")
    return (
      /^(build|publish|apply|resolve)$/.test(words[0] ?? "") &&
      !hasArgument(step, /^(-L|--local|--push=false)$/)
    );
  // `dotnet publish` only builds a folder.
  return PUBLISHING.has(verb) && !(program === "dotnet" && verb === "publish");
}

function changesHosted({ program, words }: Step): boolean {
  for (const word of words) {
    // As in `create-bucket`, `hosting:channel:deploy` and `apps:destroy`.
    const verb = word.includes(":") ? (word.split(":").at(-1) ?? "") : (word.split("-")[0] ?? "");
    if (word === "update-kubeconfig" || word.startsWith("emulators:")) return false;
    if (COPYING.has(word))
      return program === "argocd" || program === "helmfile" || /:|^\$/.test(words.at(-1) ?? "");
    if (word === "env" && words.some((each) => /^(add|rm|set)$/.test(each))) return true;
    if (LOOKING.has(verb)) return false;
    if (CHANGING.has(verb) || word.startsWith("run-")) return true;
  }
  return program === "vercel" || (/^(kubectl|oc|skaffold|nomad)$/.test(program) && words.includes("run"));
}

/** The names of the scripts, targets and goals that it runs. */
function taskNamesOf({ program, words, args, scripts }: Step): string[] {
  const files = scripts.filter((path) => !/(^|\/)(tests?|__tests__|spec)\//.test(path));
  const names = files.map((path) => path.slice(path.lastIndexOf("/") + 1));
  const isFolderOrFile = (word: string) =>
    args.some(({ text }, at) => text === word && /^-[Cfp]$/.test(args[at - 1]?.text ?? ""));
  const targets = words.slice(0, 12).filter((word) => !word.includes("=") && !isFolderOrFile(word));
  if (TASK_RUNNERS.has(program)) return [...names, ...targets];
  if (!RUNS_SCRIPTS.has(program)) return names;

  const verb = targets.findIndex((word) => /^(run|run-script|task)$/.test(word) || PACKAGING.has(word));
  if (verb >= 0) return /^(run|task)/.test(targets[verb] ?? "") ? targets.slice(verb + 1, verb + 2) : [];
  // These take a script's name in the place of a verb. Their own `publish` is judged as a verb.
  return /^(pnpm|yarn|bun)$/.test(program) ? targets.slice(0, 3).filter((word) => word !== "publish") : [];
}

function meaningOf(name: string): Shipping | undefined {
  const words = name
    .slice(0, 200)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/);
  if (words.some((word) => REHEARSAL.test(word))) return undefined;
  if (words.includes("deploy") || words.includes("redeploy")) return "deploys";
  if (words.includes("publish") || words.includes("upload")) return "publishes";
  if (
    words.includes("push") &&
    words.some((word) => /^(docker|images?|containers?)$/.test(word) || name === "push")
  )
    return "publishes";
  return words.includes("release") && !words.some((word) => MAKES_A_BUILD.test(word))
    ? "publishes"
    : undefined;
}
