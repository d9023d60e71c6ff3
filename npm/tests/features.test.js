import assert from "node:assert/strict";
import { test } from "node:test";
import { TextDocument } from "vscode-languageserver-textdocument";
import { at, endOf, span, startEditor } from "./support/client.js";
import { azure, CLUSTER, DEFAULTED, NODES_LINE, OUTSIDE } from "./support/manifests.js";
import { freshProject, program } from "./support/project.js";

const server = program(freshProject(), "netfit-language-server");
const WHOLE = { start: at(0, 0), end: at(99, 0) };
const context = { diagnostics: [] };

async function opened(t, text, others = {}, options = {}) {
  const editor = await startEditor(t, server, { "a.yaml": text, ...others }, options);
  await editor.open("a.yaml");
  return editor;
}

const applied = (text, edits) => TextDocument.applyEdits(TextDocument.create("", "yaml", 0, text), edits);
const errors = (diagnostics) => diagnostics.filter(({ severity }) => severity === 1);

/** The completions at the `|` in `marked`. */
async function complete(editor, marked) {
  await editor.type("a.yaml", marked.replace("|", ""));
  return editor.ask("completion", "a.yaml", { position: endOf(marked.split("|")[0]) });
}

test("a quick fix mends the finding, and is preferred only if it overwrites nothing", async (t) => {
  for (const [text, isPreferred] of [
    [OUTSIDE, false],
    [DEFAULTED, true],
    [DEFAULTED.replaceAll("\n", "\r\n"), true],
  ]) {
    const editor = await opened(t, text);
    const [{ range }] = errors(editor.shown("a.yaml"));
    const [action] = await editor.ask("codeAction", "a.yaml", { range, context });
    assert.deepEqual([action.kind, action.isPreferred], ["quickfix", isPreferred]);
    assert.deepEqual(await editor.ask("codeAction", "a.yaml", { range: span(1, 0, 4), context }), []);
    assert.deepEqual(
      errors(await editor.type("a.yaml", applied(text, action.edit.changes[editor.uri("a.yaml")]))),
      [],
    );
  }
});

test("hover gives the bounds, usable count and origin", async (t) => {
  const editor = await opened(t, azure());
  const { contents, range } = await editor.ask("hover", "a.yaml", { position: at(NODES_LINE, 25) });
  assert.deepEqual(range, span(NODES_LINE, 21, 32));
  assert.equal(contents.kind, "plaintext");
  assert.match(contents.value, /First: 10\.0\.1\.0\nLast: 10\.0\.1\.255\nUsable: 251\n.*Origin: written/s);
  assert.equal(await editor.ask("hover", "a.yaml", { position: at(1, 8) }), null);

  await editor.type("a.yaml", azure(`cidrBlocks: ["\${NODES:=10.0.2.0/24}"]`));
  const variable = await editor.ask("hover", "a.yaml", { position: at(NODES_LINE, 25) });
  assert.match(variable.contents.value, /10\.0\.2\.255.*Origin: a variable/s);
});

test("hover works on a range that is no part of the layout", async (t) => {
  const editor = await opened(t, `# office: 2001:db8::/120\n${azure()}`);
  const { contents } = await editor.ask("hover", "a.yaml", { position: at(0, 12) });
  assert.match(contents.value, /Last: 2001:db8::ff\nAddresses: 256/);
});

test("inlay hints show defaults, and nothing that is written", async (t) => {
  const editor = await opened(t, DEFAULTED);
  const hints = await editor.ask("inlayHint", "a.yaml", { range: WHOLE });
  assert.deepEqual(hints.find(({ label }) => label.includes("10.1.0.0/16")).position, at(13, 19));
  assert.ok(!hints.some(({ label }) => label.includes("10.0.0.0/")));
  assert.deepEqual(await editor.ask("inlayHint", "a.yaml", { range: span(0, 0, 9) }), []);
});

test("completion offers the next free subnet however the line was begun", async (t) => {
  const editor = await opened(t, azure());
  for (const [typed, completed] of [
    ["cidrBlocks: [|]", "cidrBlocks: [10.0.1.0/24]"],
    ["cidrBlocks: [|", "cidrBlocks: [10.0.1.0/24"],
    ['cidrBlocks: ["10.|', 'cidrBlocks: ["10.0.1.0/24'],
    ["cidrBlocks: ['10.|9.0.0/24'] # old", "cidrBlocks: ['10.0.1.0/24'] # old"],
    ["cidrBlocks:\n          - |", "cidrBlocks:\n          - 10.0.1.0/24"],
  ]) {
    const [first] = await complete(editor, azure(typed));
    assert.equal(applied(azure(typed.replace("|", "")), [first.textEdit]), azure(completed));
    assert.match(first.detail, /251 usable/);
  }
  assert.deepEqual(await complete(editor, azure("id: |")), []);
  assert.deepEqual(await complete(editor, azure("# cidrBlocks: [|")), []);
});

test("completion keeps clear of reserved ranges, and knows IPv6", async (t) => {
  const reserved = '[[reservedRanges]]\nname = "vpn"\ncidrs = ["10.0.1.0/24"]';
  const editor = await opened(t, azure(), { "netfit.toml": reserved });
  assert.equal((await complete(editor, azure("cidrBlocks: [|]")))[0].label, "10.0.2.0/24");
  const dual = azure("cidrBlocks: [10.0.2.0/24, fd|]")
    .replace("10.0.0.0/16", "10.0.0.0/16, fd12::/56")
    .replace("10.0.0.0/24", "10.0.0.0/24, fd12::/64");
  assert.equal((await complete(editor, dual))[0].label, "fd12:0:0:1::/64");
});

test("a completed pod range overlaps nothing in the other files", async (t) => {
  const editor = await opened(t, CLUSTER, { "azure.yaml": azure() });
  const items = await complete(editor, CLUSTER.replace("192.168.0.0/16", "|"));
  assert.ok(items.length > 0);
  for (const { label } of items) {
    assert.doesNotMatch(label, /^(10\.0|172\.20)\./);
    const diagnostics = await editor.type("a.yaml", CLUSTER.replace("192.168.0.0/16", label));
    assert.deepEqual(
      diagnostics.filter(({ severity }) => severity <= 2),
      [],
    );
  }
});

for (const [offered, chosen, width] of [
  [undefined, "utf-16", 3],
  [["utf-8", "utf-16"], "utf-8", 6],
  [["ebcdic", "utf-32"], "utf-32", 2],
]) {
  test(`columns are counted in ${chosen}`, async (t) => {
    const lead = "      - {note: 🌳é, name: nodes, role: node, cidrBlocks: [";
    const text = OUTSIDE.replace(/ +- name: nodes\n.*\n.*/, `${lead}10.9.0.0/24]}`);
    const start = lead.replace("🌳é", "").length + width;
    const range = span(13, start, start + 11);
    const editor = await opened(t, text, {}, { capabilities: { general: { positionEncodings: offered } } });
    assert.equal(editor.capabilities.positionEncoding, chosen);
    assert.deepEqual(errors(editor.shown("a.yaml"))[0].range, range);
    assert.deepEqual((await editor.ask("hover", "a.yaml", { position: range.start })).range, range);
    assert.deepEqual(
      (await editor.ask("completion", "a.yaml", { position: range.end }))[0].textEdit.range,
      range,
    );
    const [action] = await editor.ask("codeAction", "a.yaml", { range, context });
    assert.deepEqual(action.edit.changes[editor.uri("a.yaml")][0].range, range);
  });
}
