import { CONNECTS, DESTROYS, type Programs, READS, type Usage } from "./usage";
import { surrounds } from "./wrappers";

/** Names its subcommands and knows no more of them, unless `subcommands` does. */
const tool = (values = "", subcommands: Programs = {}): Usage => ({ ...DESTROYS, values, subcommands });

/** The same, where a subcommand has subcommands of its own: `gh release create`. */
const nested = (values = "", subcommands: Programs = {}): Usage => ({
  ...tool(values, subcommands),
  otherwise: tool(values),
});

const remote = (usage: Usage): Usage => ({ ...usage, marks: ["network"] });

/** Reads with the listed subcommands, and is destructive with any other or with none. */
const mayRead = (usage: Usage): Usage => ({
  ...usage,
  effect: "read",
  version: "--version -v",
  inspect: (call) => call.operands.length === 0 && call.raise("destructive"),
});

const PUBLISHES: Usage = { ...CONNECTS, marks: ["network", "uploads"] };
const runsPackage: Usage = {
  ...surrounds("-p --package -w --workspace --from --with --python --spec"),
  options: { "-c --call": "shell" },
};
const lists: Usage = {
  ...READS,
  flags: "-a -g -q --all --global --json --depth --format --quiet",
  closed: true,
};

const CONTAINER_VALUES = `-e -u -v -w -p -h -l -m --env --env-file --user --volume --workdir --publish --name --network
  --mount --platform --label --memory --cpus --hostname --add-host --cap-add --cap-drop --device --restart --gpus
  --security-opt --pull --link --tmpfs --volumes-from --shm-size`;
const inContainer: Usage = {
  ...surrounds(CONTAINER_VALUES, "text"),
  options: { "--entrypoint": "program" },
  inspect: (call) => call.has("--entrypoint") && call.operands.length > 1 && call.mark("opaque"),
};
const compose = tool("-f -p --file --project-name --profile --env-file", { "run exec": inContainer });
const containerCommands: Programs = { "run exec": inContainer, push: PUBLISHES, "pull login": CONNECTS };

const KUBE_VALUES =
  "-n -s -c --namespace --context --kube-context --cluster --kubeconfig --server --container";
const PACKAGE_VALUES = "-w -C -F --workspace --prefix --dir --cwd --filter --registry --tag --loglevel";
const packageCommands: Programs = { "exec x dlx": runsPackage, publish: PUBLISHES };

/** Developers' and operators' tools, listed so that their subcommands and the programs that they run are named. */
export const tools: Programs = {
  npm: mayRead(
    tool(PACKAGE_VALUES, { ...packageCommands, "ls list root prefix": lists, "run run-script": tool() }),
  ),
  "pnpm yarn bun": {
    ...tool(PACKAGE_VALUES, { ...packageCommands, "run npm": tool() }),
    options: { "-e --eval": "code" },
  },
  "npx pnpx bunx uvx": runsPackage,
  deno: tool("", { eval: { ...DESTROYS, operands: ["code"] }, publish: PUBLISHES }),
  pip: mayRead(tool("", { "list show freeze": lists })),
  "uv poetry pipenv pipx pdm hatch conda": tool("--directory --project", {
    run: surrounds("-n -p --name --with --python --extra --group --package --project --spec"),
    pip: tool(),
    publish: PUBLISHES,
  }),
  bundle: tool("", { exec: surrounds() }),
  "cargo gem twine dotnet": tool("--manifest-path --config", {
    "publish push upload": PUBLISHES,
    nuget: tool(),
  }),
  "go rustup composer swift brew apt apt-get dnf yum apk snap mix flutter dart": tool("-o -C"),
  "make just mvn mvnw gradle gradlew rake": { ...DESTROYS, options: { "--eval": "code" } },
  "docker podman nerdctl": mayRead({
    ...nested("", {
      ...containerCommands,
      "ps images version info logs inspect": { ...lists, values: "-n --tail --since --filter" },
      "container image": tool("", containerCommands),
      compose,
    }),
    options: { "-H --host -c --context": "host", "--config": "script" },
    values: "-l --log-level",
  }),
  "docker-compose": compose,
  "kubectl oc": remote(nested(KUBE_VALUES, { exec: surrounds(KUBE_VALUES, "text") })),
  helm: remote(tool(KUBE_VALUES)),
  "terraform tofu pulumi cdk sam serverless vercel netlify wrangler firebase fly flyctl heroku": remote(
    tool(),
  ),
  "gh glab aws az gcloud gsutil": remote(
    nested("-R --repo --profile --region --project --output --endpoint-url"),
  ),
  systemctl: mayRead({
    ...tool("-t --type --state", {
      "status show cat is-active is-enabled is-failed list-units list-unit-files list-timers": {
        ...READS,
        options: { "-H --host": "host" },
      },
    }),
    options: { "-H --host": "host" },
    flags: "--user --no-pager",
  }),
  "kill killall pkill reboot shutdown halt poweroff mkfs": DESTROYS,
};
