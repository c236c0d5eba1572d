// @ts-check
// Search, filters and sorting for a list. Every page reads without them.
"use strict";

/** A search shows this many rows, since a browser lays out more too slowly. */
const MOST_SHOWN = 500;
const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * The rows of every page of a list. They come as a script, since a page opened from disk may fetch nothing else.
 * @param {string} address
 * @returns {Promise<HTMLTableRowElement[]>}
 */
function loadRows(address) {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address, onerror: reject });
    script.onload = () => {
      const rows = document.createElement("template");
      rows.innerHTML = Reflect.get(window, "jhoundRows").join("");
      resolve([...rows.content.querySelectorAll("tr")]);
    };
    document.head.append(script);
  });
}

/**
 * A cell's own text, without the note under it.
 * @param {HTMLTableRowElement} row
 * @param {number} column
 * @returns {string}
 */
function textOf(row, column) {
  return row.cells[column].firstChild?.textContent ?? "";
}

/** @param {HTMLElement} list */
function enhance(list) {
  const [search, table, status] = [list.querySelector("input"), list.querySelector("table"), list.querySelector("output")];
  if (!search || !table || !status) return;
  const filters = [...list.querySelectorAll("select")];
  const headings = [...table.querySelectorAll("th")];
  const [page, pageStatus] = [[...table.tBodies[0].rows], status.value];
  /** @type {Promise<HTMLTableRowElement[]> | undefined} */
  let all;

  const update = async () => {
    all ??= list.dataset.rows ? loadRows(list.dataset.rows) : Promise.resolve(page);
    const everything = await all;
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = filters.filter((filter) => filter.value);
    const sorted = headings.findIndex((heading) => heading.ariaSort);
    const untouched = !words.length && !chosen.length && sorted < 0;
    let rows = everything.filter((row) => {
      const text = words.length ? (row.textContent ?? "").toLowerCase() : "";
      return words.every((word) => text.includes(word)) && chosen.every((it) => textOf(row, Number(it.name)) === it.value);
    });
    if (sorted >= 0) {
      const sign = headings[sorted].ariaSort === "ascending" ? 1 : -1;
      const keyed = rows.map((row) => ({ row, key: row.cells[sorted].dataset.n ?? textOf(row, sorted).replace(/^[<>]/, "") }));
      rows = keyed.sort((a, b) => sign * collator.compare(a.key, b.key)).map(({ row }) => row);
    }
    const shown = untouched ? page : rows.slice(0, MOST_SHOWN);
    table.tBodies[0].replaceChildren(...shown);
    const cut = shown.length < rows.length ? `; the first ${shown.length} are shown` : "";
    const found = `${rows.length.toLocaleString("en")} of ${everything.length.toLocaleString("en")}${cut}`;
    status.value = untouched ? pageStatus : found;
    list.querySelector("nav")?.toggleAttribute("hidden", !untouched);
  };

  for (const control of [search, ...filters]) {
    control.hidden = false;
    control.addEventListener(control === search ? "input" : "change", update);
  }
  for (const heading of headings) {
    const button = Object.assign(document.createElement("button"), { textContent: heading.textContent });
    heading.replaceChildren(button);
    button.addEventListener("click", () => {
      const [first, second] = heading.matches(".n") ? ["descending", "ascending"] : ["ascending", "descending"];
      const order = heading.ariaSort === first ? second : first;
      headings.forEach((other) => (other.ariaSort = other === heading ? order : null));
      update();
    });
  }
}

document.querySelectorAll("section").forEach((section) => section.matches(".list") && enhance(section));
