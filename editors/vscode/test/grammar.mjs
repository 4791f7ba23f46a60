// Runs the grammar in the tokenizer that VS Code uses.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const require = createRequire(import.meta.url);
await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) => require(`../syntaxes/${scope.replace("source.", "")}.tmLanguage.json`),
});

async function testScopes(language, cases) {
  const grammar = await registry.loadGrammar(`source.${language}`);
  for (const [line, text, scope] of cases) {
    test(`${text} in ${line}`, () => {
      const { tokens } = grammar.tokenizeLine(line, textmate.INITIAL);
      const token = tokens.find((t) => line.slice(t.startIndex, t.endIndex) === text);
      assert.equal(token?.scopes.at(-1), `${scope}.${language}`);
    });
  }
}

await testScopes("sysm", [
  ["a = move b", "move", "storage.modifier.bid"],
  ["a = copy(b)", "copy", "storage.modifier.bid"],
  ["a = b.move", "move", "variable.other.property"],
  ["a = {if = 1}", "if", "variable.other"],
  ["a = moveé", "moveé", "variable.other"],
  ["if true == a {}", "true", "constant.language"],
  ["if (a) {}", "if", "keyword.control"],
  ["supply a", "supply", "keyword.other.market"],
  ["fn größe(xs) {}", "größe", "entity.name.function"],
  ["f = fn[move a]() {}", "fn", "storage.type.function"],
  ["a = len(b)", "len", "support.function.builtin"],
  ["a = length(b)", "length", "entity.name.function"],
  ["x1 = 42", "42", "constant.numeric.integer"],
  ["a = 1.5", "1.5", "constant.numeric.float"],
  ["a = 2e-3", "2e-3", "constant.numeric.float"],
  ["a[0].b += 1", "+=", "keyword.operator"],
  ["a[0].b += 1", "b", "variable.other.property"],
  ["a = sort_by(b, c)", "sort_by", "support.function.builtin"],
  ["a = text", "text", "variable.other"],
  ["a = b / c // move", "// move", "comment.line.double-slash"],
  ['a = "\\"// move"', "// move", "string.quoted.double"],
  ['a = "\\u00e9"', "\\u00e9", "constant.character.escape"],
  ['a = "\\q"', "\\q", "invalid.illegal.escape"],
]);

await testScopes("k3", [
  ["trigger go : () = f", "trigger", "storage.type"],
  ["trigger go : () = f", "go", "entity.name.function"],
  ["let in' = 1 in in'", "in'", "variable.other"],
  ["let a = 1 in a", "in", "keyword.control"],
  ["empty {a: int} @Set", "@Set", "entity.name.type"],
  ["empty {a: int} @Set", "int", "support.type"],
  ["a.size () + 1.5e3", "1.5e3", "constant.numeric"],
  ["(t, me) <- $[e]", "<-", "keyword.operator"],
  ["(t, me) <- $[e]", "$[e]", "variable.other.splice"],
  ["f /* let */ x", " let ", "comment.block"],
  ['f "\\"// a"', "// a", "string.quoted.double"],
]);
