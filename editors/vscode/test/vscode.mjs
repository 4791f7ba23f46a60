// One session in a real VS Code, as a new user would have it. Each step starts where the one before it ended.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Workbench, findProgram } from "./workbench.mjs";

const HEADER = `void sink(std::string);
void watch(const std::string&);
inline void peek(const std::string& s) { (void)s; }
template <class T> void generic(T, std::string t) { sink(t); }
`;
const SOURCE = `#include <string>
#include "shared.h"
void watched(std::string s) { watch(s); sink(s); }
void peeked(std::string p) { peek(p); sink(p); generic(1, ""); }
void both(std::string a, std::string b) { sink(a); sink(b); }
`;
const WATCHER = `#include <string>
const std::string* kept;
void watch(const std::string& s) { kept = &s; }
`;

const code = new Workbench();

before(async () => {
  code.write("main.cpp", SOURCE);
  code.write("watch.cpp", WATCHER);
  code.write("shared.h", HEADER);
  code.write("twice.sysm", "x = [1]\na = x\nb = x\n");
  code.configure({ "sysm.path": "no-such-sysm" });
  await code.start();
});
after(() => code.stop());

let hasFailed = false;

/** After a failure, the later steps would only run out of time. */
function step(name, run) {
  test(name, async (context) => {
    if (hasFailed) return context.skip();
    hasFailed = true;
    await run().catch(async (error) => {
      await code.page.screenshot({ path: "failure.png" });
      throw error;
    });
    assert.doesNotMatch(await code.notifications(), /Request .* failed/);
    hasFailed = false;
  });
}

step("the message about a missing program opens its setting", async () => {
  await code.open("main.cpp");
  await code.status("not running");
  await code.page.getByRole("button", { name: "Open Settings" }).click();
  const settings = await code.until(() => code.texts(".settings-tree-container .setting-item-title"), "Path");
  assert.match(settings, /^Sysm:\s*Path/);
  await code.page.locator(".settings-tree-container input").fill(findProgram("sysm"));
  await code.page.keyboard.press("Tab");
  await code.until(() => code.configuration(), findProgram("sysm"));
  await code.leaveDialog();
  await code.open("main.cpp");
});

step("an untrusted folder says so, until it is trusted", async () => {
  await code.status("folder not trusted");
  await code.page.locator(".squiggly-warning").waitFor();
  await code.command("sysm: Show Status of This File");
  await code.page.getByRole("button", { name: "Manage Trust" }).click();
  await code.page.getByRole("button", { name: /^Trust/ }).first().click();
  await code.page.getByText("You trust this folder").waitFor();
  await code.leaveDialog();
  await code.open("main.cpp");
});

step("a database that is missing or damaged is named, and a whole one is noticed", async () => {
  await code.status("no compilation database");
  code.write("build/compile_commands.json", "[{");
  await code.status("unreadable compilation database");
  const entry = (file) => ({ directory: code.folder, file, command: `c++ -c ${file}` });
  code.write("build/compile_commands.json", JSON.stringify(["main.cpp", "watch.cpp"].map(entry)));
  await code.status("3 edits");
  await code.shows("watch(s); sink(«copy»s); }\nvoid peeked(std::string p) { peek(p); sink(«move»p);");
});

step("a copy's hover gives its reason, and a link to the cause", async () => {
  assert.match(await code.hover("copy", "its address escapes"), /line 3: void watched/);
  await code.page.locator(".monaco-hover:visible a", { hasText: "line 3" }).click();
  await code.until(() => code.texts('.statusbar-item[id="status.editor.selection"]'), "Ln 3, Col 31");
});

step("a header has the hints of its includers, and a saved change to it reaches them", async () => {
  await code.open("shared.h");
  await code.shows("sink(«move»t)");
  code.write("shared.h", HEADER.replace("(void)s;", "static const void* at; at = &s;"));
  await code.shows("at = &s;");
  await code.open("main.cpp");
  await code.shows("peek(p); sink(«copy»p);");
  await code.shows("sink(«move»a); sink(«move»b);");
});

step("two hints that are accepted at once leave the file whole", async () => {
  await code.slowWorkers(1000);
  for (const place of [await code.place("move", 1), await code.place("move", 0)]) await code.accept(place);
  // The first edit has added a line, and for a moment VS Code still shows the other hint as it was.
  await code.shows("#include <utility>");
  await code.slowWorkers(0);
  if (await code.hint("move").count()) await code.accept(await code.place("move"));
  await code.status("edit");
  const text = (await code.shows("std::move(")).replaceAll(/«.*?»/g, "").replaceAll(/std::move\(([ab])\)/g, "$1");
  assert.equal(text, SOURCE.replace("<string>\n", "<string>\n#include <utility>\n"));
});

step("Fix All makes the proved moves and no others", async () => {
  await code.page.keyboard.press("ControlOrMeta+End");
  await code.page.keyboard.insertText("void more(std::string m) { sink(m); }\n");
  await code.shows("sink(«move»m);");
  await code.command("Fix All");
  await code.status("0 edits");
  assert.match(await code.shows("sink(std::move(a)); sink(std::move(b));"), /sink\(«copy»s\)[^]*sink\(«copy»p\)[^]*std::move\(m\)/);
});

step("typing that doesn't compile is named, and its hints follow once it does", async () => {
  await code.page.keyboard.insertText("void typed(std::string c) { sink(c); }  int");
  await code.status("doesn't compile");
  await code.page.keyboard.type(" n;");
  await code.shows("sink(«move»c);");
});

step("a quick fix changes a signature in a file that isn't open", async () => {
  code.write("sysm.toml", "signatures = true\n");
  code.write("size.h", "int size(std::string text);\n");
  code.write("watch.cpp", `${WATCHER}#include "size.h"\nint size(std::string text) { return text.size(); }\n`);
  await code.open("watch.cpp");
  await code.shows("std::string «const&»text");
  await code.page.locator(".view-line span span", { hasText: /^text$/ }).first().click();
  await code.command("Quick Fix");
  await code.page.locator(".action-widget .monaco-list-row.focused", { hasText: "Declare" }).waitFor();
  await code.page.keyboard.press("Enter");
  await code.shows("int size(const std::string& text) {");
  await code.open("size.h");
  await code.shows("int size(const std::string& text);");
});

step("a System M copy has one reason, and a move is accepted", async () => {
  await code.open("twice.sysm");
  await code.shows("a = «copy»x\nb = «move»x");
  assert.doesNotMatch(await code.hover("copy", "x stays a copy"), /can be a move|`/);
  await code.page.keyboard.press("Escape");
  await code.accept(await code.place("move"));
  await code.shows("b = move x");
});
