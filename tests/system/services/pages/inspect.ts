// Functions that run in a page, through Browser.evaluate(). None can use a name outside itself.

export function getTexts(selector: string): string[] {
  return [...document.querySelectorAll<HTMLElement>(selector)]
    .filter((element) => element.checkVisibility())
    .map((element) => (element.innerText ?? element.textContent).replace(/\s+/g, " ").trim());
}

export function getBoxes(selector: string): { width: number; bottom: number }[] {
  return [...document.querySelectorAll(selector)].map((element) => {
    const { width, bottom } = element.getBoundingClientRect();
    return { width, bottom };
  });
}

// Returns the text of the cells of each visible row.
export function getRows(tableSelector: string): string[][] {
  return [...document.querySelectorAll<HTMLTableRowElement>(`${tableSelector} tbody tr`)]
    .filter((row) => !row.hidden)
    .map((row) => [...row.cells].map((cell) => cell.textContent.trim()));
}

export function clickElement(selector: string, text: string = ""): void {
  [...document.querySelectorAll<HTMLElement>(selector)]
    .find((element) => element.textContent.includes(text))!
    .click();
}

// Opens every <details> element, and describes what is off screen, too small or overlapping.
export function findLayoutFaults(screenWidth: number): string[] {
  const minFontPixels = 12;
  const faults: string[] = [];
  for (const details of document.querySelectorAll("details")) details.open = true;
  if (document.documentElement.scrollWidth > screenWidth) faults.push("the page scrolls sideways");
  const labelBoxes: DOMRect[] = [];
  for (const element of document.querySelectorAll("main *:not(pattern *)")) {
    const box = element.getBoundingClientRect();
    if (box.width === 0 || box.height === 0) continue;
    const description = element.outerHTML.slice(0, 100);
    if (box.left < 0 || box.right > screenWidth) faults.push(`off screen: ${description}`);
    const isLabel = element.matches("svg text, .map span");
    if (!isLabel && element.clientWidth > 0 && element.scrollWidth > element.clientWidth + 1 &&
        !element.closest("figure"))
      faults.push(`overflows: ${description}`);
    const scale = element instanceof SVGTextElement ? element.getScreenCTM()!.a : 1;
    if (element.textContent && parseFloat(getComputedStyle(element).fontSize) * scale < minFontPixels)
      faults.push(`too small: ${description}`);
    if (!isLabel) continue;
    const overlaps = (other: DOMRect): boolean =>
      box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom;
    if (labelBoxes.some(overlaps)) faults.push(`overlaps another label: ${description}`);
    labelBoxes.push(box);
  }
  return faults;
}

// Describes the text whose contrast ratio is below 4.5, which is WCAG's level AA.
export function findContrastFaults(): string[] {
  const computeLuminance = (color: string): number =>
    color.match(/[\d.]+/g)!.slice(0, 3)
      .map((channel) => Number(channel) / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4))
      .reduce((sum, value, index) => sum + value * [0.2126, 0.7152, 0.0722][index], 0);
  const findBackground = (element: Element): string => {
    const color = getComputedStyle(element).backgroundColor;
    return color === "rgba(0, 0, 0, 0)" ? findBackground(element.parentElement!) : color;
  };
  return [...document.querySelectorAll("main *:not(script, option)")]
    .filter((element) => [...element.childNodes].some((node) => node instanceof Text))
    .filter((element) => {
      const style = getComputedStyle(element);
      const text = computeLuminance(element instanceof SVGElement ? style.fill : style.color) + 0.05;
      const background = computeLuminance(findBackground(element)) + 0.05;
      return Math.max(text / background, background / text) < 4.5;
    })
    .map((element) => element.outerHTML.slice(0, 100));
}

// Describes duplicate ids, links to missing ids, and elements that a student's text has created.
export function findMarkupFaults(): string[] {
  const ids = [...document.querySelectorAll("[id]")].map((element) => element.id);
  return [
    ...ids.filter((id, index) => ids.indexOf(id) !== index),
    ...[...document.querySelectorAll("a[href^='#']")]
      .map((link) => link.getAttribute("href")!)
      .filter((fragment) => !ids.includes(fragment.slice(1))),
    ...[...document.querySelectorAll("img, [src], [onerror], script:not(#students + *)")]
      .map((element) => element.outerHTML),
  ];
}

// Returns those of `terms` whose first visible use has no definition within half a screen below it.
export function findUndefinedTerms(terms: string[]): string[] {
  const walker = document.createTreeWalker(document.querySelector("main")!, NodeFilter.SHOW_TEXT);
  const nodes: Node[] = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  const proseNodes = nodes.filter(({ parentElement }) =>
    !parentElement!.matches("code, code *, q, .marks td") && parentElement!.checkVisibility());
  const getTop = (node: Node): number => node.parentElement!.getBoundingClientRect().top;
  return terms.filter((term) => {
    const uses = proseNodes.filter((node) => new RegExp(`\\b${term}s?\\b`, "i").test(node.textContent!));
    const definitions = uses.filter((node) => node.parentElement!.matches("dfn"));
    return uses.length > 0 &&
      (definitions.length !== 1 || getTop(definitions[0]) - getTop(uses[0]) > innerHeight / 2);
  });
}
