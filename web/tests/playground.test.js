// Drives the built page in headless Chromium. SPVX_PLAYGROUND is its folder, and SPVX_SCREENSHOT a picture to write.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { preview } from "vite";
import { shader, snapshot } from "./shaders.js";

const { PATH, SPVX_PLAYGROUND, SPVX_SCREENSHOT } = process.env;
const executablePath = PATH.split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);
assert.ok(executablePath, "chromium is not on the PATH");

// Below the root, as on most static hosts.
const site = { base: "/tools/spvx/", appType: "mpa", build: { outDir: SPVX_PLAYGROUND } };
const server = await preview({ ...site, preview: { host: "127.0.0.1", port: 0 } });
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
after(() => Promise.all([browser.close(), server.close()]));

/** Runs `body` on a page that has loaded, and has to log no error. */
const pageTest = (name, body) =>
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 1600, height: 1000 } });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.goto(server.resolvedUrls.local[0]);
    await page.getByText("Drop a SPIR-V module").waitFor();
    await body(page);
    assert.deepEqual(errors, []);
    await page.close();
  });

async function drop(page, name, bytes, frame = page) {
  const transfer = ([name, bytes]) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], name));
    return data;
  };
  await frame.dispatchEvent("body", "drop", { dataTransfer: await frame.evaluateHandle(transfer, [name, [...bytes]]) });
  await page.getByRole("heading", { name }).waitFor();
}

const text = async (page, id) => (await page.textContent(`#${id}`)).trimEnd();
const blocks = (page) => page.frameLocator("#flow").locator("svg .block");

pageTest("a dropped module is shown, and nothing is sent", async (page) => {
  const requests = [];
  page.on("request", (request) => request.url().startsWith("blob:") || requests.push(request.url()));
  await drop(page, "textured.frag.spv", shader("textured.frag"));
  assert.equal(await text(page, "source"), snapshot("textured.frag", "essl300"));
  assert.ok((await page.locator("#source .keyword").allTextContents()).includes("discard"));
  assert.match(await page.innerText("#reflection table"), /albedo\tcombined sampler\timage 2D\tset 0, binding 1/);

  await blocks(page).nth(1).click();
  await page.frameLocator("#flow").locator(":target").waitFor();
  assert.equal(await blocks(page).count(), 3);

  await page.selectOption("#target", "hlsl40");
  assert.equal(await text(page, "source"), snapshot("textured.frag", "hlsl40"));
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  assert.equal(download.suggestedFilename(), "textured.frag.hlsl");
  assert.equal(readFileSync(await download.path(), "utf8").trimEnd(), snapshot("textured.frag", "hlsl40"));

  await blocks(page).first().waitFor();
  await drop(page, "dots.spv", shader("point-size.vert"), page.frames()[1]);
  assert.match(await page.textContent("#diagnostics .error"), /point-size/);
  await page.check("#allow");
  assert.match(await page.textContent("#diagnostics .note"), /point-size/);
  assert.deepEqual(requests, []);
});

pageTest("the controls choose the entry point and the options", async (page) => {
  const buffer = shader("two-entry-points.frag");
  await page.setInputFiles("#file", { name: "both.spv", mimeType: "application/octet-stream", buffer });
  await page.getByRole("heading", { name: "both.spv" }).waitFor();
  const plain = await text(page, "source");
  await page.check("#match-vulkan");
  assert.notEqual(await text(page, "source"), plain);
  await page.uncheck("#match-vulkan");
  await page.selectOption("#target", "glsl450");
  await page.selectOption("#entry", "shade (frag)");
  assert.equal(await text(page, "source"), snapshot("two-entry-points.frag", "glsl450"));
  await page.check("#compact");
  assert.match(await text(page, "source"), /void main\(\)\{/);
});

pageTest("a refusal or a bad file replaces what was shown", async (page) => {
  await drop(page, "good.spv", shader("textured.frag"));
  await drop(page, "compute.spv", shader("buffer-reference.comp"));
  assert.match(await text(page, "source"), /^No translation/);
  assert.match(await text(page, "diagnostics"), /^error\[unsupported\]/);
  assert.match(await text(page, "reflection"), /pointer/);

  await drop(page, "shader.glsl", Buffer.from("#version 450\nvoid main() {}\n"));
  assert.equal(await page.locator("#diagnostics .error").count(), 1);
  assert.equal(await text(page, "reflection"), "");
  assert.ok(await page.isHidden("#save"));
});

pageTest("names stay text", async (page) => {
  const bytes = Buffer.from(shader("textured.frag"));
  bytes.write("<img/>", bytes.indexOf("albedo"));
  await drop(page, "<img>.spv", bytes);
  assert.match(await page.innerText("#reflection table"), /<img\/>/);
  await blocks(page).first().waitFor();
  for (const frame of page.frames()) assert.equal(await frame.locator("img").count(), 0);
});

test("the package also works without a bundler, in a worker", async (context) => {
  const files = await preview({ appType: "mpa", build: { outDir: "spvx" }, preview: { host: "127.0.0.1", port: 0 } });
  context.after(() => files.close());
  const [root, page] = [files.resolvedUrls.local[0], await browser.newPage()];
  await page.goto(`${root}package.json`);
  const script = `import { load } from "${root}dist/translate.js";
    postMessage((await load()).translate(new Uint8Array([${[...shader("textured.frag")]}]), { target: "webgl2" }).source);`;
  const run = (script) =>
    new Promise((resolve, reject) => {
      const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })), {
        type: "module",
      });
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => reject(new Error(message));
    });
  assert.equal((await page.evaluate(run, script)).trimEnd(), snapshot("textured.frag", "essl300"));
});

pageTest("the example opens", async (page) => {
  await page.click("#example");
  await blocks(page).first().waitFor();
  assert.match(await text(page, "source"), /vec3 reflectance\(/);
  assert.match(await text(page, "diagnostics"), /assigned-slots/);
  await page.mouse.move(0, 0);
  if (SPVX_SCREENSHOT) await page.screenshot({ path: SPVX_SCREENSHOT });
});
