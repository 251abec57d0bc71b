// Runs the grammars through VS Code's own tokenizer.

import assert from "node:assert";
import { readFileSync } from "node:fs";
import test from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm"));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) => JSON.parse(readFileSync(`syntaxes/${scope.replace("source.", "")}.json`, "utf8")),
});

/** Asserts that the innermost scope of each word of `expected` starts as given there. */
async function check(language, text, expected) {
  const grammar = await registry.loadGrammar(`source.${language}`);
  const scopes = new Map();
  let stack = textmate.INITIAL;
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
    tokens.forEach((token) => scopes.set(line.slice(token.startIndex, token.endIndex).trim(), token.scopes.at(-1)));
    stack = ruleStack;
  }
  for (const [word, scope] of Object.entries(expected)) {
    assert(scopes.get(word)?.startsWith(scope), `${word} is ${scopes.get(word)}`);
  }
}

test("directives", () =>
  check("wgsl", "#import fx::{\n  noise::grain as g }\n#else ifdef FOG // why\nfn f() -> vec4f { /* a /* b */ c */ return #{N}u * 1.5e-3f; }", {
    "#import": "keyword.control.import",
    noise: "entity.name.namespace",
    as: "keyword.control.import",
    "#else ifdef": "keyword.control.directive",
    FOG: "constant.other.feature",
    "// why": "comment.line",
    f: "entity.name.function",
    vec4f: "support.type",
    c: "comment.block",
    return: "keyword.control",
    "#{N}u": "constant.other.feature",
    "1.5e-3f": "constant.numeric",
  }));

test("WESL", () =>
  check("wesl", "import package::fx::Lamp;\n@if((A || b) && !c) @group(0) var<uniform> x: Sky;\n@else const y = constants::TAPS;", {
    import: "keyword.control.import",
    package: "variable.language",
    "@if": "keyword.control.directive",
    c: "constant.other.feature",
    "@group": "entity.other.attribute-name",
    uniform: "storage.modifier",
    Sky: "entity.name.type",
    "@else": "keyword.control.directive",
    TAPS: "constant.other.feature",
  }));
