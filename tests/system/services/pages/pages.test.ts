// Uses the pages that ../pages.sh has written in the working directory, as a student and a TA would.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Browser, DESKTOP, PHONE, type Viewport } from "./browser.ts";
import * as inspect from "./inspect.ts";

const INDEX = "class-results/index.html";
const LEADERBOARD = "class-results/leaderboard.html";
const SCORE_COLUMN = 3;
const UNCLEAR_PHRASES =
  /over the solution|moved for nothing|at its own size|to a square|(override|staff|late)\W*[-+−]0(?![.\d])|\bnan\b|\(null\)/;

const browser = await Browser.launch();
after(() => browser.close());

const hostileName = readdirSync("class").find((name) => name.startsWith("<img"))!;
const getReportPath = (name: string): string => `class-results/${name}/report.html`;
const readResult = (directory: string): any =>
  JSON.parse(readFileSync(join(directory, "result.json"), "utf8"));
const getTexts = (selector: string): Promise<string[]> => browser.evaluate(inspect.getTexts, selector);
const getText = async (selector: string): Promise<string> => (await getTexts(selector)).join("\n");
const getRows = (selector: string): Promise<string[][]> => browser.evaluate(inspect.getRows, selector);
const clickElement = (selector: string, text: string = ""): Promise<void> =>
  browser.evaluate(inspect.clickElement, selector, text);
const followLink = (selector: string, text: string = ""): Promise<void> =>
  browser.waitForLoad(() => clickElement(selector, text));
const findRow = (rows: string[][], name: string): string[] => rows.find((row) => row[0] === name)!;

async function openIndex(path: string, viewport: Viewport): Promise<void> {
  await browser.evaluate(() => location.protocol === "file:" && sessionStorage.clear());
  await browser.openPage(LEADERBOARD); // a second visit to one URL would keep its history state
  await browser.openPage(path, viewport);
}

async function assertOnFirstScreen(...selectors: string[]): Promise<void> {
  for (const selector of selectors) {
    const [box] = await browser.evaluate(inspect.getBoxes, selector);
    assert.ok(box?.bottom <= PHONE.height, `${selector} ends at ${box?.bottom} px`);
  }
}

const pagePaths = [
  INDEX,
  LEADERBOARD,
  ...["fast", "slow", "racy", "partial", "cuda-slow", "cuda-racy", "review", "reviewed", "missing",
      "team-late", hostileName].map(getReportPath),
  "feedback/slow/report.html",
  ...["index.html", ...["slow", "wrong", "invalid-call", "leak", "broken"].map((name) => `${name}/report.html`)]
    .map((path) => `program-results/${path}`),
  "gaps.html",
  "direct.html",
  ...["index.html", "leaderboard.html", "bob/report.html", "eve/report.html", "fay/report.html"]
    .map((path) => `homework-results/${path}`),
  ...["ada", "bob", "eve"].map((name) => `stored-feedback/${name}/report.html`),
];

for (const path of pagePaths) {
  test(`${path} is readable at each width and in each color scheme`, async () => {
    await browser.openPage(path);
    assert.deepEqual(await browser.evaluate(inspect.findMarkupFaults), []);
    assert.deepEqual(await browser.evaluate(inspect.findUndefinedTerms, ["warp", "sector", "baseline"]), []);
    assert.doesNotMatch(await getText("main"), UNCLEAR_PHRASES);
    for (const url of await browser.evaluate(() => [...document.links].map((link) => link.href)))
      assert.ok(existsSync(fileURLToPath(url)), url);
    for (const [scheme, viewport, background] of [
      ["dark", DESKTOP, "rgb(20, 23, 27)"],
      ["light", PHONE, "rgb(255, 255, 255)"],
    ] as const) {
      await browser.setColorScheme(scheme);
      await browser.setViewport(viewport);
      if (process.env.SCREENSHOT_DIRECTORY)
        await browser.saveScreenshot(join(process.env.SCREENSHOT_DIRECTORY,
          `${path.replaceAll(/\W+/g, "-")}-${scheme}.png`));
      assert.deepEqual(await browser.evaluate(inspect.findLayoutFaults, viewport.width), []);
      assert.deepEqual(await browser.evaluate(inspect.findContrastFaults), []);
      assert.equal(await browser.evaluate(() => getComputedStyle(document.body).backgroundColor), background);
    }
    assert.deepEqual(browser.errors, []);
  });
}

test("the first screen has the score, the cause, the line and the rerun command", async () => {
  await browser.openPage(getReportPath("racy"));
  await assertOnFirstScreen(".mark", ".losses", ".losses a code", ".rerun code");
  assert.match(await getText(".losses li"), /^−58 Data race at transpose.cl:13 /);
  assert.equal(await getText(".losses .rerun code"), "clgrade check transpose --case tiny");
  await clickElement(".losses a", "transpose.cl:13");
  assert.match(await getText("tr.error:target"), /^13 .*= tile/);
});

test("the listed losses add up to the marks that were lost", async () => {
  for (const directory of ["class-results/slow", "class-results/partial", "class-results/missing",
    "class-results/team-late", "homework-results/bob", "homework-results/ada", "program-results/leak",
    "stored-feedback/eve"]) {
    await browser.openPage(`${directory}/report.html`);
    const { score, max_score: maxScore } = readResult(directory);
    const sum = (await getTexts(".loss")).reduce((total, text) => total + Number(text.slice(1)), 0);
    assert.ok(Math.abs(maxScore - sum - score) < 0.025, `${directory} lists ${sum} lost marks`);
  }
});

test("the two accesses of a race each have the width of a phone", async () => {
  await browser.openPage(getReportPath("racy"));
  const boxes = await browser.evaluate(inspect.getBoxes, ".timeline .event");
  assert.deepEqual(boxes.map((box) => box.width > 300), [true, true]);
  assert.match(await getText(".timeline"), /:13 work-item .* reads it.*:11 work-item .* writes it/);
});

test("a slow kernel's page says why it lost marks, and that CPU times do not count", async () => {
  await browser.openPage(getReportPath("slow"));
  await assertOnFirstScreen(".losses", ".rerun code");
  assert.match(await getText(".losses li"), /^−40 Speed.*transpose.cl:6 .* times as long as the staff's solution/);
  assert.match(await getText("main"), /Time on the grading device: .* CPU times do not count/);
  assert.deepEqual((await getTexts("dfn")).filter((term) => /Baseline|Sector|Warp/.test(term)).sort(),
    ["Baseline", "Sector", "Warp"]);
  assert.equal((await getTexts(".scale circle")).length, 1);
  assert.equal((await getTexts(".request rect.fetched")).length, 16);
});

test("a rule that is not met is among the losses", async () => {
  await browser.openPage("direct.html");
  assert.match(await getText(".losses"), /−1 Rule not met: local .*local memory/);
});

test("a CUDA page uses CUDA's words", async () => {
  for (const name of ["cuda-slow", "cuda-racy"]) {
    await browser.openPage(getReportPath(name));
    assert.match(await getText(".term"), /Warp: threads /);
    assert.doesNotMatch(readFileSync(getReportPath(name), "utf8"), /work-item|work-group/);
  }
});

test("an output map has indices, and more than color separates its states", async () => {
  await browser.openPage(getReportPath("partial"));
  assert.deepEqual(await getTexts(".map .columns span"), ["0", "32", "64", "96"]);
  assert.ok((await getTexts(".map .rows span")).includes("104"));
  const [wrongFill, unwrittenFill] = await browser.evaluate(() =>
    [".wrong", ".unwritten"].map((selector) => getComputedStyle(document.querySelector(selector)!).fill));
  assert.match(wrongFill, /^rgb/);
  assert.match(unwrittenFill, /^url.*stripes/);
  assert.match(await getText("figcaption"), /wrong value never written correct Each cell is a block of 2 rows and 2 columns/);
  await browser.openPage("gaps.html");
  assert.equal((await getTexts(".map .wrong")).length, 8);
  assert.deepEqual((await getTexts(".map .rows span")).slice(0, 2), ["0", "64"]);
  assert.match(await getText("figcaption"), /Each cell is one element of out/);
});

test("adjustments are named in words", async () => {
  await browser.openPage(getReportPath("team-late"));
  assert.deepEqual(await getTexts(".losses li"),
    ["−20 Late penalty 2 days late, at 10% a day", "Note from staff Joined the team late"]);
  await browser.openPage(getReportPath("reviewed"));
  assert.equal((await getTexts(".card"))[0], "Staff set this mark: Checked by hand");
  assert.match(readFileSync("feedback/team-late/feedback.txt", "utf8"), /^Note from staff: Joined/m);
  assert.match(readFileSync("feedback/racy/feedback.txt", "utf8"), /clgrade check transpose --case tiny/);
});

test("a submission under review has no mark, and says why", async () => {
  await browser.openPage(getReportPath("review"));
  await assertOnFirstScreen(".mark", ".card");
  assert.equal(await getText(".mark"), "No mark yet");
  assert.match((await getTexts(".card"))[0], /^Staff must look at this .*inline PTX/i);
  await openIndex(INDEX, PHONE);
  assert.match((await getTexts(".review"))[0], /^No mark until you look \(1\) review \(review\): .*inline PTX/);
});

test("a student's text stays text", async () => {
  await openIndex(INDEX, DESKTOP);
  await followLink("#students a", "<img");
  assert.equal(await browser.evaluate(() => document.title), `transpose: ${hostileName}`);
  assert.match(await getText(".listing"), /<\/table><script>/);
  await followLink("nav a");
  assert.equal(await getText("tr:target a"), hostileName);
});

test("a listing ends at line 5,000, and a later line is not a link", () => {
  const page = readFileSync("long.html", "utf8");
  assert.match(page, /only the first 5000 lines are shown/);
  assert.match(page, /at <code>long.cl:6001/);
  assert.doesNotMatch(page, /<td>5001/);
});

test("the leaderboard shares ranks between ties, and shows nothing personal", async () => {
  await browser.openPage(LEADERBOARD);
  const rows = await getRows(".leaderboard");
  const pseudonyms = new Map(readdirSync("class").map((name) => [name, readResult(`class-results/${name}`).pseudonym]));
  assert.deepEqual(rows.map((row) => row[1]).sort(), [...pseudonyms.values()].filter(Boolean).sort());
  for (const [rank, , time, marks] of rows)
    assert.equal(Number(rank), 1 + rows.findIndex((row) => row[2] === time && row[3] === marks));
  const findEntry = (name: string): string[] =>
    rows.find((row) => row[1] === pseudonyms.get(name))!.toSpliced(1, 1);
  assert.deepEqual(findEntry("team-late"), ["1", "1.00", "100"]);
  assert.deepEqual(findEntry("slow"), findEntry("s1"));
  assert.equal(readResult("class-results/team-on-time").pseudonym, pseudonyms.get("team-late"));
  assert.deepEqual(["racy", "review", "reviewed"].map((name) => pseudonyms.get(name)), [undefined, undefined, undefined]);
  assert.doesNotMatch(await getText("main"), /Student|\blate\b|\bred\b/);
});

test("the feedback export has the leaderboard, and no link to the index", async () => {
  assert.equal(readFileSync("feedback/leaderboard.html", "utf8"), readFileSync(LEADERBOARD, "utf8"));
  await browser.openPage("feedback/racy/report.html");
  assert.match(await getText("main"), /You are not on the leaderboard/);
  await browser.openPage("feedback/slow/report.html");
  assert.deepEqual(await getTexts("a[href*='..']"), []);
  const pseudonym = await getText(".pseudonym");
  await followLink("a", "leaderboard");
  assert.equal((await getTexts("tr:target td"))[1], pseudonym);
  await assertOnFirstScreen("tr:target");
  assert.equal(readResult("stored-feedback/bob").pseudonym, undefined);
});

test("the index shows penalties and overrides, and filters 500 students", async () => {
  await openIndex(INDEX, DESKTOP);
  const rows = await getRows("#students");
  assert.equal(rows.length, 500);
  assert.equal(findRow(rows, "slow")[5], "Deducted by staff, -5: <b>No report</b>");
  assert.match(findRow(rows, "team-late")[5], /^Late penalty, -20: 2 days late/);
  assert.equal(await getText(".excess"), "120");
  const barLabels = (await getTexts(".charts text")).filter((text) => !text.endsWith("%"));
  assert.equal(barLabels.reduce((sum, text) => sum + Number(text), 0), 499);
  for (const [tag, expectedNames] of [
    ["adjusted", ["reviewed", "slow", "team-late"]],
    ["error:data-race", ["cuda-racy", "racy"]],
  ] as const) {
    await browser.evaluate((value: string) => {
      const select = document.querySelector("select")!;
      select.value = value;
      select.dispatchEvent(new Event("input"));
    }, tag);
    assert.deepEqual((await getTexts("#students a")).sort(), expectedNames);
  }
  await browser.evaluate(() => document.querySelector("input")!.focus());
  await browser.typeText("CUDA");
  assert.deepEqual(await getTexts("#students a, #count"), ["1 of 500", "cuda-racy"]);
  await followLink("#students tr:not([hidden]) a");
  await followLink("nav a");
  assert.deepEqual(await getTexts("#students a"), ["cuda-racy"]);
});

for (const viewport of [DESKTOP, PHONE]) {
  test(`the index sorts by keyboard at ${viewport.width} px, and keeps its order`, async () => {
    await openIndex(INDEX, viewport);
    assert.match(await browser.evaluate(() =>
      getComputedStyle(document.querySelector("th button")!, "::after").content), /⇅/);
    await browser.evaluate(() => document.querySelector("select")!.focus());
    for (let column = 0; column <= SCORE_COLUMN; column++) await browser.pressKey("Tab");
    for (const sign of [1, -1]) {
      await browser.pressKey("Enter");
      const scores = (await getRows("#students")).map((row) => row[SCORE_COLUMN]);
      assert.equal(scores.pop(), "");
      assert.deepEqual(scores, scores.toSorted((left, right) => sign * (Number(left) - Number(right))));
    }
    const sortedRows = await getRows("#students");
    await followLink("#students a", "partial");
    await browser.waitForLoad(() => browser.evaluate(() => history.back()));
    assert.deepEqual(await getRows("#students"), sortedRows);
    await followLink("#students a", "partial");
    await followLink("nav a");
    assert.deepEqual(await getRows("#students"), sortedRows);
    assert.equal(await getText("th[aria-sort=descending]"), "Score");
    assert.equal(await getText("tr:target a"), "partial");
    await assertOnFirstScreen("tr:target");
  });
}

test("a homework shows its time, each part's marks and the part of a finding", async () => {
  await openIndex("homework-results/index.html", DESKTOP);
  const rows = await getRows("#students");
  assert.deepEqual((await getTexts("#students th")).slice(3, 6), ["transpose / 50", "twice / 30", "report / 20"]);
  const [transposeRatio, twiceRatio] = readResult("homework-results/ada").parts.map((part: any) => part.performance.ratio);
  assert.equal(findRow(rows, "ada")[7], Math.sqrt(transposeRatio * twiceRatio).toFixed(2));
  assert.deepEqual(findRow(rows, "eve").slice(2, 7),
    ["pending", "", `30 (${transposeRatio.toFixed(2)}×)`, "30 (1.00×)", ""]);
  assert.match(findRow(rows, "bob")[9], /^twice: wrong-output, line \d+$/);

  await browser.openPage("homework-results/bob/report.html");
  assert.deepEqual((await getRows(".parts")).slice(0, 3),
    [["transpose", "passed", "25 / 50"], ["twice", "failed", "22 / 30"], ["report", "marked", "20 / 20"]]);
  assert.match(await getText(".losses"), /−5 twice: Wrong output at twice.cl/);
  assert.match(await getText(".card.error"), /You cannot rerun a case whose data is hidden/);
  await browser.openPage("homework-results/eve/report.html");
  assert.match(await getText("main"), /No mark yet pending The total appears when staff have marked/);

  await browser.openPage("homework-results/leaderboard.html");
  assert.deepEqual((await getRows(".leaderboard")).map((row) => [row[0], row[3]]), [["1", "60"], ["1", "60"]]);
});

test("a program's page shows its output, its host errors and each of its files", async () => {
  await browser.openPage("program-results/wrong/report.html");
  await assertOnFirstScreen(".losses", ".rerun code");
  assert.match(await getText(".card.error pre"), /^Expected: \d+ Actual: <b> \d+$/);
  assert.equal(await getText(".losses .rerun code"), "clgrade check scale --case small");
  await browser.openPage("program-results/invalid-call/report.html");
  assert.match(await getText(".losses li"), /^−20 Host API error at main.cu:\d+ /);
  assert.match((await getTexts(".card.error"))[0], /cudaMemcpyAsync\(.* allocated cudaMalloc\(/);
  await browser.openPage("program-results/broken/report.html");
  assert.deepEqual(await getTexts("summary code"), ["main.cu", "options.h"]);
  await clickElement(".losses a", "options.h");
  assert.match(await getText("tr.error:target"), /int value/);
  await openIndex("program-results/index.html", DESKTOP);
  assert.match(findRow(await getRows("#students"), "broken").at(-1)!, /^compile-error, line 2 of options.h$/);
});

test("a program's page shows partial marks and transfers", async () => {
  await browser.openPage("program-results/leak/report.html");
  assert.match(await getText("main"), /0 of 2 test cases passed, and 2 earned partial marks/);
  assert.match(await getText(".losses li"), /^−5 Resource leak at main.cu.* leak costs 25%/);
  await browser.openPage("program-results/slow/report.html");
  assert.match(await getText("main"), /To the device: [\d,]+ bytes in \d+ transfers/);
  assert.ok((await getTexts("dfn")).includes("Pinned"));
});
