// Drives the built page in each browser. SPVX_PLAYGROUND is its folder, and SPVX_SCREENSHOT a picture to write.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { load } from "spvx";
import { preview } from "vite";
import { browsers, PATIENCE } from "./browsers.js";
import { wideSwitch } from "./large-module.js";
import { repository, shader, snapshot } from "./shaders.js";
import { sample, Visit } from "./visit.js";

const { SPVX_PLAYGROUND, SPVX_SCREENSHOT } = process.env;
const spvx = await load();
const scene = ["scene.frag.spv", "scene.vert.spv"].map((name) => [
  name,
  readFileSync(new URL(`examples/renderer/shaders/${name}`, repository)),
]);

const serve = (site) => preview({ appType: "mpa", preview: { host: "127.0.0.1", port: 0 }, ...site });
const blankPage = {
  name: "blank-page",
  configurePreviewServer({ middlewares }) {
    middlewares.use("/blank", (_, reply) =>
      reply.end('<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'),
    );
  },
};
const expected = (bytes, options) => spvx.translate(bytes, options).source.trimEnd();

const checks = [];
/** `body` runs in each browser, on a page that has just loaded and has to log no error. */
const pageTest = (name, body) => checks.push({ name, body });

pageTest("a dropped module is shown, and nothing is sent", async (user, page) => {
  assert.match(await user.text("header p"), /^Translates SPIR-V shaders to GLSL or HLSL/);
  await user.drop(sample("point-size.vert"));
  const requests = [];
  const record = (request) => request.url().startsWith("blob:") || requests.push(request.url());
  page.on("request", record);
  await user.drop(sample("textured.frag"));
  assert.equal(await user.text("#source"), snapshot("textured.frag", "essl300"));
  await page.waitForSelector("#source .keyword::-p-text(discard)");

  await user.choose("#target", "hlsl40");
  const saved = await user.save("Save");
  assert.deepEqual([saved.name, saved.text], ["textured.frag.hlsl", snapshot("textured.frag", "hlsl40")]);
  page.off("request", record);
  assert.deepEqual(requests, []);

  await user.press("Copy");
  await page.waitForSelector("#copy::-p-text(Copied)");
  await user.press("Options");
  await page.click('[name="header-line"]');
  await page.keyboard.down("Control");
  await page.keyboard.press("v");
  await page.keyboard.up("Control");
  await page.waitForFunction(() => document.activeElement.value);
  assert.equal((await user.value('[name="header-line"]')).trimEnd(), saved.text);
});

pageTest("dropped stages are linked, and the example's scene links in WebGL 2", async (user, page) => {
  await user.drop(...scene);
  const tabs = ["scene.vert.glsl", "scene.frag.glsl", "scene.json"];
  assert.deepEqual(await user.texts("#tabs button"), tabs);
  const texts = [];
  for (const tab of tabs) {
    await user.press(tab);
    texts.push(await user.text("#source"));
  }
  const [vertex, fragment, manifest] = [texts[0], texts[1], JSON.parse(texts[2])];
  const modules = scene.map(([, bytes]) => bytes);
  assert.deepEqual(manifest, spvx.link(modules, { target: "webgl2" }).manifest);

  const link = (sources) => {
    const gl = document.createElement("canvas").getContext("webgl2");
    const program = gl.createProgram();
    for (const [index, kind] of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].entries()) {
      const stage = gl.createShader(kind);
      gl.shaderSource(stage, sources[index]);
      gl.compileShader(stage);
      gl.attachShader(program, stage);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
    const length = gl.getProgramParameter(program, gl.ACTIVE_UNIFORM_BLOCKS);
    return Array.from({ length }, (_, index) => gl.getActiveUniformBlockName(program, index));
  };
  const blocks = manifest.resources.filter((resource) => resource.class === "uniform").map(({ name }) => name);
  assert.deepEqual(new Set(await page.evaluate(link, [vertex, fragment])), new Set(blocks));
});

pageTest("a stage can be added or closed, and stages that do not fit say so", async (user, page, { folder }) => {
  await user.drop(sample("textured.frag"), sample("lighting.frag"));
  assert.match(await user.text("#diagnostics"), /^error\[link\]/);
  await user.click('[aria-label="Close lighting.frag.spv"]');
  assert.equal(await user.text("#source"), snapshot("textured.frag", "essl300"));

  const path = join(folder, "textured.vert.spv");
  writeFileSync(path, shader("textured.vert"));
  await user.opening(async () => (await page.$("#add-picker")).uploadFile(path));
  await user.settle();
  assert.deepEqual(await user.texts("#tabs button"), ["textured.vert.glsl", "textured.frag.glsl", "textured.json"]);
  await user.choose("#inspected", "textured.vert.spv");
  assert.match(await user.text("#flow >>> figure"), /gl_Position|%position/);
});

pageTest("a stage that is added replaces none of the same name", async (user, page, { folder }) => {
  const path = join(folder, "main.spv");
  writeFileSync(path, shader("textured.frag"));
  await user.drop(["main.spv", shader("textured.vert")]);
  await user.opening(async () => (await page.$("#add-picker")).uploadFile(path));
  await user.settle();
  assert.deepEqual(await user.texts("#tabs button"), ["main.vert.glsl", "main.frag.glsl", "main.json"]);
  assert.deepEqual(await user.texts("#inspected option"), ["main (vert) of main.spv", "main (frag) of main.spv"]);
});

pageTest("a file's entry points link with each other, and with another file", async (user) => {
  const both = ["both.spv", shader("two-entry-points.frag")];
  const linked = ["both.place.vert.glsl", "both.shade.frag.glsl", "both.place.shade.json"];
  await user.drop(both);
  await user.press("+ stage");
  assert.deepEqual(await user.texts("#tabs button"), linked);
  await user.drop(both);
  assert.deepEqual(await user.texts("#tabs button"), linked);

  await user.drop(["other.spv", both[1]], sample("textured.vert"));
  assert.equal(await user.value("#modules select"), "shade (frag)");
});

pageTest("every tab is in sight in a narrow panel", async (user, page) => {
  await page.setViewport({ width: 1000, height: 800 });
  await user.drop(...scene.map(([name, bytes]) => [`with-a-long-name-${name}`, bytes]));
  await user.press("Options");
  for (const place of [1, 2, 3]) assert.ok(await user.isInSight(`#tabs :nth-child(${place})`, "#tabs"), `${place}`);
});

pageTest("the table has what the host binds on the target", async (user) => {
  await user.drop(sample("descriptor-sets.frag"));
  const slots = { glsl450: "texture unit 0", hlsl50: "t0 and s0", hlsl51: "t1, space2 and s1, space2" };
  for (const [target, slot] of Object.entries({ ...slots, vulkan: "set 2, binding 1" })) {
    await user.choose("#target", target);
    const rows = await user.rows("#bindings");
    assert.equal(rows[0], `Name in the source|Kind|On ${target}|In the module|Bytes`);
    assert.ok(rows.includes(`decal|combined sampler|${slot}|set 2, binding 1|`), rows.join("\n"));
  }
  await user.choose("#target", "webgl1");
  await user.drop(scene[0]);
  const rows = (await user.rows("#bindings")).join("\n");
  assert.match(rows, /\|combined sampler\|texture unit \d+\|set 1, binding 1\nwith the sampler\nset 1, binding 2/);
  assert.match(rows, /shininess\|float\|by name\|offset 4/);
});

pageTest("the table has each stage's registers on Direct3D 9, and what else the host needs", async (user) => {
  const table = async () => (await user.rows("#bindings")).join("\n");
  await user.choose("#target", "hlsl30");
  await user.drop(...scene);
  const registers = await table();
  assert.match(registers, /^frame_view_projection\|float4x4\|c2 in vert\|/m);
  assert.match(registers, /^frame_eye\|float3\|unused in vert\|/m);
  assert.match(registers, /^half_pixel\|half pixel\|c6 in vert\|/m);
  assert.match(registers, /^haze_color\|float3\|c0 in frag\|/m);
  assert.match(await user.text("#bindings"), /Profiles: vs_3_0, ps_3_0/);

  await user.drop(sample("legacy-indexing.vert"));
  assert.match(await table(), /^\w+\[\d+\]\|float\w*\|c\d+\|/m);
  await user.choose("#target", "glsl450");
  await user.drop(sample("dual-source.frag"));
  assert.match(await table(), /^weight\|vec4 output\|location 0, index 1\|/m);
  await user.choose("#target", "vulkan");
  await user.drop(sample("attribute-arrays.vert"));
  assert.match(await table(), /^\w+\[\d+\]\|\w+ attribute\|/m);
  await user.choose("#target", "hlsl60");
  await user.drop(sample("subgroup-scan.comp"));
  assert.match(await user.text("#bindings"), /Feature level: 11_0.*Optional features: .*WaveOps/);
});

pageTest("a large graph opens fitted, and zooms", async (user, page) => {
  await user.drop(["wide.spv", wideSwitch(24, 1)]);
  const width = () => page.$eval("#flow >>> figure svg", (svg) => Math.round(svg.getBoundingClientRect().width));
  const fitted = await width();
  assert.ok(await user.isInSight("#flow >>> figure svg", "#flow"));
  for (let step = 0; step < 4; step++) await user.press("+");
  assert.ok((await width()) > 4 * fitted);
  const showsBlock = (panel) => {
    const { left, right, top, bottom } = panel.getBoundingClientRect();
    const boxes = Array.from(panel.shadowRoot.querySelectorAll(".block"), (block) => block.getBoundingClientRect());
    return boxes.some((box) => box.right > left && box.left < right && box.bottom > top && box.top < bottom);
  };
  assert.ok(await page.$eval("#flow", showsBlock));
  await user.press("Fit");
  assert.equal(await width(), fitted);
  await user.press("−");
  assert.ok((await width()) < fitted);

  const dot = await user.save("Save DOT");
  assert.equal(dot.name, "wide.frag.dot");
  assert.match(dot.text, /^digraph/);
});

pageTest("Back returns from a block to its graph, also after a change of target", async (user, page) => {
  await user.drop(sample("lighting.frag"));
  const goBack = () =>
    page.evaluate(() => new Promise((done) => history.back(addEventListener("popstate", () => done()))));
  const label = await user.text("#flow >>> .block:nth-of-type(2) text");
  await user.click("#flow >>> .block:nth-of-type(2)");
  assert.match(await user.text("#flow >>> mark"), RegExp(`${label} = OpLabel$`));
  assert.ok(await user.isInSight("#flow >>> mark", "#flow"));
  await user.choose("#target", "hlsl50");
  await goBack();
  assert.ok(await user.isInSight("#flow >>> .block:nth-of-type(2)", "#flow"));
  assert.equal(await user.value("#target"), "hlsl50");

  await user.click("#flow >>> .block");
  await user.drop(sample("textured.frag"));
  await goBack();
  assert.equal((await user.texts("#flow >>> .block")).length, 3);
});

pageTest("a refusal fills the large panel, and its help can be followed", async (user, page) => {
  await user.choose("#target", "hlsl50");
  await user.drop(sample("point-size.vert"));
  assert.match(await user.text("#diagnostics .error"), /help: .*--topology/s);
  assert.ok(await user.isInSight("#diagnostics article", "#diagnostics"));
  assert.ok(await page.$eval("#reports", (panel) => panel.offsetHeight > 600));
  assert.match(await user.text("#reflection"), /Place on Vulkan/);

  await user.press("Use --allow point-size");
  assert.match(await user.text("#diagnostics .note"), /point-size/);
  await user.press("Options (1)");
  await user.press("Reset");
  await user.choose('[name="topology"]', "triangles");
  assert.equal(
    await user.text("#source"),
    expected(shader("point-size.vert"), { target: "hlsl50", topology: "triangles" }),
  );
});

pageTest("help that names a target, linking or an entry point can be followed", async (user, page) => {
  await user.choose("#target", "hlsl40");
  await user.drop(sample("patch.tesc"));
  const advice = "Use hlsl50 with --allow tessellation-assumed,patch-size-assumed";
  assert.deepEqual(await user.texts("#diagnostics button"), [advice]);
  await user.press(advice);
  assert.equal(await user.value("#target"), "hlsl50");
  assert.match(await user.text("#source"), /patchconstantfunc/);

  await user.press("Options (1)");
  await user.press("Reset");
  await page.$eval("#add-picker", (picker) => {
    picker.onclick = (event) => {
      event.preventDefault();
      globalThis.wasAsked = true;
    };
  });
  await user.press("Add a stage to link…");
  assert.equal(await page.evaluate(() => globalThis.wasAsked), true);

  await user.drop(sample("reduction.comp"));
  await user.choose("#target", "hlsl51");
  await user.click('[name="root-signature"]');
  assert.match(await user.text("#source"), /RootSignature/);
  await user.choose("#target", "glsl330");
  await user.press((await user.texts("#diagnostics button"))[0]);
  assert.match(await user.text("#source"), /^#version 4/);

  await user.drop(sample("textured.frag"), sample("lighting.frag"));
  assert.match(await user.text("#diagnostics"), /--entry.*close a file/s);
});

pageTest("a decoration's variable is named as on the command line", async (user, page) => {
  await user.choose("#target", "vulkan");
  await user.drop(sample("descriptor-sets.frag"));
  await user.press("Options");
  await page.click('[name="set-decoration"]');
  await user.type("2:1=Binding,9\nin:0=Flat");
  assert.match(await user.text("#source"), /binding = 9\) uniform sampler2D decal/);
  assert.match(await user.text("#source"), /flat in /);

  await user.drop(sample("shared-locations.frag"));
  await page.click('[name="set-decoration"]');
  await user.type("in:0=Flat");
  assert.match(await user.text("#diagnostics .error"), /`in:0` is several variables .* one of %\d+, %\d+/);
});

pageTest("help leads to the option that it names, and to a repair", async (user, page) => {
  await user.drop(sample("textured.frag"));
  await user.press("Options");
  await page.click('[name="limit"]');
  await user.type("module-size=10");
  await user.press("Options (1)");
  await user.press("Set --limit…");
  assert.ok(await user.isInSight('[name="limit"]:focus', "#fields"));
  await user.type("0000");
  assert.equal(await user.text("#source"), snapshot("textured.frag", "essl300"));

  const words = new Uint32Array(new Uint8Array(shader("textured.frag")).buffer);
  const entry = words.findIndex((word, index) => index > 4 && (word & 0xffff) === 15);
  const last = entry + (words[entry] >> 16) - 1;
  words[last] = words[last - 1];
  await user.drop(["faulty.spv", Buffer.from(words.buffer)]);
  const { name, bytes } = await user.save("Save it repaired");
  assert.deepEqual([name, bytes], ["faulty.repaired.spv", shader("textured.frag")]);
});

pageTest("each kind of control sets its option", async (user, page) => {
  const targets = await user.texts("#target option");
  assert.ok(targets.includes("webgl1") && targets.includes("webgl2"));
  await user.drop(sample("multiview.vert"));
  await user.press("Options");
  const typeIn = async (name, text) => {
    await page.click(`[name="${name}"]`);
    await user.type(text);
  };
  await typeIn("view-count", "two");
  assert.match(await user.text("#diagnostics .error"), /not `two`/);
  await user.press("Reset");
  await typeIn("view-count", "2");
  await typeIn("header-line", "// One\n// Two");
  await user.click('[name="fixup"][value="flip-y"]');
  await user.click('[name="compact"]');
  const options = { viewCount: 2, headerLine: ["// One", "// Two"], fixup: ["flip-y"], compact: true };
  const bytes = shader("multiview.vert");
  assert.equal(await user.text("#source"), expected(bytes, { target: "webgl2", ...options }));
  await user.click('[name="extensions"][value="none"]');
  assert.equal(await user.text("#source"), expected(bytes, { target: "webgl2", ...options, extensions: [] }));
  await user.choose("#target", "hlsl61");
  assert.doesNotMatch(await user.text("#diagnostics"), /`extensions`/);

  await user.press("Reset");
  await user.choose("#target", "vulkan");
  await user.drop(sample("specialization.comp"));
  await typeIn("constant", "TAPS=5");
  await typeIn("set-mode", "LocalSize,8,2,1");
  assert.match(await user.text("#source"), /window\[10\]/);
  await typeIn("set-decoration", "absent=Binding,3");
  assert.match(await user.text("#diagnostics .error"), /specialization.comp.spv has no variable `absent`/);
});

pageTest("the entry point names the saved file, and it and the target are kept", async (user, page, { folder }) => {
  const path = join(folder, "both.spv");
  writeFileSync(path, shader("two-entry-points.frag"));
  const pick = async () => {
    await user.opening(async () => (await page.$("#open-picker")).uploadFile(path));
    await user.settle();
  };
  await pick();
  await user.choose("#target", "glsl450");
  await user.choose("#modules select", "all, linked");
  assert.equal((await user.texts("#tabs button")).length, 3);
  await user.choose("#modules select", "shade (frag)");
  await user.drop(sample("textured.frag"));
  await pick();
  const { name, text } = await user.save("Save");
  assert.deepEqual([name, text], ["both.shade.frag.glsl", snapshot("two-entry-points.frag", "glsl450")]);
  await user.load();
  assert.equal(await user.value("#target"), "glsl450");
});

pageTest("the next file starts at the top of each panel", async (user, page) => {
  const panels = "#source, #tables, #flow";
  const positions = () => page.$$eval(panels, (all) => all.map(({ scrollTop }) => scrollTop));
  await user.choose("#target", "webgl1");
  await page.setViewport({ width: 1280, height: 450 });
  await user.drop(...scene);
  await page.$$eval(panels, (all) => all.map((panel) => panel.scrollTo(0, 30)));
  assert.deepEqual(await positions(), [30, 30, 30]);
  await user.drop(...scene.map(([name, bytes]) => [`other-${name}`, bytes]));
  assert.deepEqual(await positions(), [0, 0, 0]);
});

pageTest("a large module does not hold the page up", async (user, page) => {
  // The workers have their own, so this stops only the page's thread from running spvx.
  await page.evaluate(() => Object.assign(WebAssembly, { instantiate: undefined, Instance: undefined }) && 0);
  await user.startDrop(["huge.spv", wideSwitch(500, 40)]);
  await user.drop(sample("textured.frag"));
  assert.equal(await user.text("#source"), snapshot("textured.frag", "essl300"));

  await user.drop(["large.spv", wideSwitch(401, 1)]);
  assert.match(await user.text("#flow >>> #contents"), /too large to draw/);
  await page.waitForSelector("#source code:first-child .token");
  assert.equal(await page.$("#source code:last-child .token"), null);
  await page.$eval("#source", (panel) => panel.scrollTo(0, panel.scrollHeight));
  await page.waitForSelector("#source code:last-child .token");
});

pageTest("a slow example does not replace the user's file", async (user, page) => {
  await page.evaluate(() => {
    const original = fetch;
    const [gate, bodies] = [Promise.withResolvers(), []];
    globalThis.fetch = async (address) => {
      const body = gate.promise.then(() => original(address)).then((response) => response.arrayBuffer());
      bodies.push(body);
      return { ok: true, arrayBuffer: () => body };
    };
    globalThis.deliver = () => Promise.all([gate.resolve(), ...bodies]).then(() => bodies.length);
  });
  await user.press("Example");
  await user.drop(sample("textured.frag"));
  assert.equal(await page.evaluate(() => globalThis.deliver()), 2);
  await user.settle();
  assert.deepEqual(await user.texts("#modules span"), ["textured.frag.spv"]);
});

pageTest("a bad file replaces what was shown", async (user, page) => {
  await user.drop(sample("textured.frag"));
  await user.drop(["shader.glsl", Buffer.from("#version 450\nvoid main() {}\n")]);
  assert.equal((await user.texts("#diagnostics .error")).length, 1);
  for (const stale of ["#save", "#tables", "#flow"]) assert.ok(await (await page.$(stale)).isHidden(), stale);
  await user.click('[aria-label="Close shader.glsl"]');
  assert.ok(await user.isInSight("#welcome", "body"));
});

pageTest("names stay text", async (user, page) => {
  const bytes = Buffer.from(shader("textured.frag"));
  bytes.write("<img/>", bytes.indexOf("albedo"));
  await user.drop(["<img>.spv", bytes]);
  await user.click("#reflection summary");
  await page.waitForSelector("#reflection table");
  assert.match(await user.text("#reflection table"), /<img\/>/);
  await user.choose("#view", "Disassembly");
  assert.match(await user.text("#flow >>> pre"), /<img\/>/);
  assert.deepEqual(await user.texts("body >>> img"), []);
});

pageTest("the example opens", async (user, page, { browserName }) => {
  await user.opening(() => user.press("Example"));
  await user.settle();
  await user.press("scene.frag.glsl");
  await user.choose("#inspected", "scene.frag.spv");
  assert.match(await user.text("#source"), /halfway/);
  if (SPVX_SCREENSHOT && browserName === "Chromium") {
    await page.setViewport({ width: 1440, height: 900 });
    await page.waitForSelector("#source .token");
    await page.screenshot({ path: SPVX_SCREENSHOT });
  }
});

pageTest("the package also works without a bundler, in a worker", async (_, page, { context }) => {
  const files = await serve({ build: { outDir: "spvx" }, plugins: [blankPage] });
  context.after(() => files.close());
  const root = files.resolvedUrls.local[0];
  await page.goto(`${root}blank`);
  const script = `import { load } from "${root}dist/glsl.js";
    postMessage((await load()).translate(new Uint8Array([${[...shader("textured.frag")]}]), { target: "webgl2" }).source);`;
  const run = (script) =>
    new Promise((resolve, reject) => {
      const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
      const worker = new Worker(address, { type: "module" });
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => reject(new Error(message));
    });
  assert.equal((await page.evaluate(run, script)).trimEnd(), snapshot("textured.frag", "essl300"));
});

function checkIn(browserName) {
  const folder = mkdtempSync(join(tmpdir(), "spvx-"));
  const downloads = join(folder, "downloads");
  const errors = [];
  let server, browser, page;
  before(async () => {
    mkdirSync(downloads);
    // Below the root, as on most static hosts.
    server = await serve({ base: "/tools/spvx/", build: { outDir: SPVX_PLAYGROUND } });
    browser = await browsers[browserName](downloads);
    // One for all the tests, since a new tab costs more than most of them do.
    page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  });
  after(async () => {
    await Promise.all([browser?.close(), server?.close()]);
    rmSync(folder, { recursive: true });
  });
  for (const { name, body } of checks) {
    test(name, async (context) => {
      errors.length = 0;
      await page.setViewport({ width: 1280, height: 800 });
      const user = new Visit(page, downloads);
      await user.load(server.resolvedUrls.local[0]);
      // An earlier test may have left another.
      await user.choose("#target", "webgl2");
      await body(user, page, { browserName, context, folder });
      assert.deepEqual(errors, []);
    });
  }
}

describe("the playground", { concurrency: true }, () => {
  for (const name of Object.keys(browsers)) describe(`in ${name}`, { concurrency: 1 }, () => checkIn(name));

  test("carries the licences of what it holds", () => {
    for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) assert.ok(existsSync(join(SPVX_PLAYGROUND, name)), name);
    assert.match(readFileSync(join(SPVX_PLAYGROUND, "LICENSE-SCRIPTS.md"), "utf8"), /## comlink.*## prismjs/s);
  });
});
