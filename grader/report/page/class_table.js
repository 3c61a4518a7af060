// @ts-check
// Sorts and filters the table of students, and restores that view when the page is opened again.
{
  /** @typedef {{column: number, sign: number, search: string, tag: string}} View */
  const table = /** @type {HTMLTableElement} */ (document.getElementById("students"));
  const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  const tag = /** @type {HTMLSelectElement} */ (document.getElementById("tag"));
  const count = /** @type {HTMLOutputElement} */ (document.getElementById("count"));
  const headings = [...table.rows[0].cells];
  const rows = [...table.tBodies[0].rows];
  const collator = new Intl.Collator(undefined, { numeric: true });

  // The history's state covers Back, and the session's storage covers a report's link to this page.
  // A browser may refuse the storage to a local file.
  /** @returns {View} */
  const loadView = () => {
    try {
      const stored = history.state ?? JSON.parse(sessionStorage.getItem(location.pathname) ?? "null");
      if (stored) return stored;
    } catch {}
    return { column: -1, sign: 1, search: "", tag: "" };
  };
  const view = loadView();

  /** @returns {void} */
  const saveView = () => {
    try {
      history.replaceState(view, "");
      sessionStorage.setItem(location.pathname, JSON.stringify(view));
    } catch {}
  };

  /** Empty cells stay last, and equal ones keep the roster's order. @returns {void} */
  const sortRows = () => {
    const heading = headings[view.column];
    if (!heading) return;
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = view.sign > 0 ? "ascending" : "descending";
    /** @type {(left: string, right: string) => number} */
    const compare = heading.matches(".number, .sum")
      ? (left, right) => Number(left) - Number(right)
      : collator.compare;
    const entries = rows.map((row) => {
      const cell = row.cells[view.column];
      return { row, key: cell.dataset.value ?? cell.textContent };
    });
    entries.sort((a, b) => Number(!a.key) - Number(!b.key) || view.sign * compare(a.key, b.key));
    table.tBodies[0].replaceChildren(...entries.map((entry) => entry.row));
  };

  /** @returns {void} */
  const filterRows = () => {
    const text = search.value.trim().toLowerCase();
    for (const row of rows) {
      const hasTag = !tag.value || row.dataset.tags?.split(" ").includes(tag.value);
      const hasText = [...row.cells].some((cell) => cell.textContent.toLowerCase().includes(text));
      row.hidden = !hasTag || !hasText;
    }
    count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  };

  for (const heading of headings) {
    heading.addEventListener("click", () => {
      view.sign = view.column === heading.cellIndex ? -view.sign : 1;
      view.column = heading.cellIndex;
      sortRows();
      saveView();
    });
  }
  for (const control of [search, tag]) {
    control.addEventListener("input", () => {
      Object.assign(view, { search: search.value, tag: tag.value });
      filterRows();
      saveView();
    });
  }
  search.value = view.search;
  tag.value = view.tag;
  tag.selectedIndex = Math.max(tag.selectedIndex, 0); // a regrade can remove an option
  sortRows();
  filterRows();
}
