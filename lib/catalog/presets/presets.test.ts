import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { isSqlDialect } from "@/lib/facts/sql/dialects";
import { classify } from "../tool-settings";
import { presetForTools } from "./guess";
import { PRESETS, presetOptions } from "./presets";
import { presetForSettings } from "./signs";

const presetForAddress = (address) =>
  presetForSettings(presetOptions(), { command: address.split(" ") })?.name;

function classifyUnder(preset, name, source = {}, annotations = undefined) {
  const { zone, content } = PRESETS.get(preset);
  return classify(
    { preset, zone, content, toolSettings: {}, declaredToolSettings: {}, ...source },
    { kind: "tool", name, definition: { name, annotations } },
  );
}

it("bundles every data file", () => {
  const files = readdirSync(new URL("data", import.meta.url));
  expect([...PRESETS.keys()].map((name) => `${name}.json`).sort()).toEqual(files.sort());
});

describe.each([...PRESETS])("the %s preset", (name, { effects, tools, starter }) => {
  const named = Object.values(effects).flat();

  it("gives each tool that it mentions exactly one effect", () => {
    expect(new Set(named).size).toBe(named.length);
    expect(named).toEqual(expect.arrayContaining(Object.keys(tools)));
  });

  it("calls no tool that takes SQL or a shell command anything but destructive", () => {
    const general = Object.keys(tools).filter((tool) =>
      Object.values(tools[tool].arguments ?? {}).some((kind) => isSqlDialect(kind) || kind === "shell"),
    );
    expect(effects.destructive).toEqual(expect.arrayContaining(general));
  });

  it("is recognised by its starter and by its tools", () => {
    expect(presetForAddress(starter.url ?? starter.command.join(" "))).toBe(name);
    expect(presetForTools(named)).toBe(name);
  });
});

it("holds an overwrite unless the content is code", () => {
  expect(classifyUnder("filesystem", "write_file").effect).toBe("destructive");
  expect(classifyUnder("filesystem", "write_file", { content: "code" }).effect).toBe("write");
  const toolSettings = { write_file: { content: "records" } };
  expect(classifyUnder("filesystem", "write_file", { content: "code", toolSettings }).effect).toBe(
    "destructive",
  );
});

it("ranks the file over an admin, an admin over the preset, and the preset over annotations", () => {
  const readOnly = { readOnlyHint: true };
  const toolSettings = { query: { effect: "write" } };
  const declaredToolSettings = { query: { effect: "read" } };
  const from = (source) => classifyUnder("postgres", "query", source, readOnly);

  expect(from({})).toMatchObject({
    effect: "destructive",
    effectFrom: "preset",
    argumentKinds: { sql: "postgres" },
  });
  expect(from({ toolSettings })).toMatchObject({ effect: "write", effectFrom: "admin" });
  expect(from({ toolSettings, declaredToolSettings })).toMatchObject({ effect: "read", effectFrom: "file" });
  expect(from({ preset: null })).toMatchObject({ effect: "read", effectFrom: "annotations" });
});

it.each(["read_secrets", "constructor", "__proto__"])(
  "says nothing about %s, which it does not name",
  (name) => {
    expect(classifyUnder("filesystem", name)).toMatchObject({ effectFrom: "default", argumentKinds: {} });
  },
);

it("treats a gist as leaving the organisation", () => {
  expect(classifyUnder("github", "create_gist").zone).toBe("external");
  expect(classifyUnder("github", "create_issue").zone).toBe("trusted");
});

it("guesses nothing from a partial likeness", () => {
  expect(presetForAddress("docker run -i mcp/gitlab")).toBeUndefined();
  expect(presetForAddress("docker run -i mcp/github")).toBe("github");
  expect(presetForTools(["search", "fetch", "query"])).toBeUndefined();
});
