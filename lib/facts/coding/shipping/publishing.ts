import { setOf } from "../../shell/programs/usage";
import { hasArgument, lineOf, type Step } from "../../shell/step";

/** Programs that keep packages or images. The first word that is either kind of verb says what they do. */
const PACKAGERS = setOf(`
  npm pnpm yarn bun deno jsr lerna changeset changesets cargo gem twine uv poetry pdm hatch flit maturin rye nuget
  dotnet dart flutter mix pod vsce ovsx anaconda conan cabal stack luarocks choco snapcraft docker podman nerdctl
  buildah docker-compose crane oras helm buf`);
const PUBLISHING = setOf("publish unpublish deprecate yank push upload hex.publish");
export const PACKAGING = setOf(`
  install i add remove rm uninstall update upgrade view info show search list ls help run exec x dlx test build logs
  pull init new create tag why`);

const PUBLISHING_LINES = [
  /^(semantic-release|release-it|np|goreleaser|jreleaser|pkg-pr-new|clean-publish) (?!build |check |init |healthcheck )/,
  /^(gh|glab) release (create|upload|edit|delete)/,
  /^(npm|pnpm|yarn|cargo|gem) (dist-tag (add|rm)|owner (add|rm)|release) /,
  /^docker buildx imagetools create /,
  /^(cosign|notation) (sign|attest|attach|upload|copy) /,
  /^skopeo (copy|sync) \S+ docker:/,
];

export function publishes(step: Step): boolean {
  const { program, words } = step;
  const line = lineOf(step);
  if (PUBLISHING_LINES.some((pattern) => pattern.test(line))) return true;
  if (/^ko (build|publish|apply|resolve) /.test(line))
    return !hasArgument(step, /^(-L|--local|--push=false)$/);
  if (!PACKAGERS.has(program)) return false;
  if (hasArgument(step, /^--push(=true)?$|type=registry|push=true/)) return true;

  const verb = words.find((word) => PUBLISHING.has(word) || PACKAGING.has(word)) ?? "";
  // `dotnet publish` only builds a folder.
  return PUBLISHING.has(verb) && !(program === "dotnet" && verb === "publish");
}
