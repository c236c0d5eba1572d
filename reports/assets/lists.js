// @ts-check
// Search, filters, sorting and pages for a list. Every page reads without them.
//
// A list shows a table, or a selection of its rows. Both come as scripts that call `jhoundLoaded`, since a page that is
// opened from disk may fetch nothing else. The rows come in parts, and only once they are asked for. All that the reader
// has chosen stands after the `#` of the address, so that Back, a reload and a shared link show the same rows.
"use strict";

/** As in the pages that are written out. */
const ROWS_PER_PAGE = 100;
const PAGES_NEARBY = 3;
/** The files over which the fields are spread. */
const FIELD_FILES = 64;

/**
 * @typedef {string | number | [text: string, note?: string, link?: string, number?: number | null, rank?: number | null, url?: string]} Packed
 * @typedef {{text: string, note: string, link: string, number: number | null, rank: number | null, url: string}} Cell
 * @typedef {{title: string, class: string, isLabelled: boolean, isHidden: boolean, notes: string | null, hasUrls: boolean, choices?: [key: string, label: string, cell: Packed][]}} Column
 * @typedef {{columns: Column[], length: number, parts: number}} Table
 * @typedef {{rows: number[], columns: Column[], cells: Packed[][], title?: string}} Selected
 * @typedef {{packed: (Packed | number[])[], text?: string}} Row
 */

const collator = new Intl.Collator("en", { numeric: true, sensitivity: "base" });
const count = (/** @type {number} */ number) => number.toLocaleString("en");

/** Text as a search takes it, so that `zurich` finds `Zürich`. */
const folded = (/** @type {string} */ text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ß", "ss");

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * The data in a file of `data/`.
 * @param {string} name
 * @returns {Promise<any>}
 */
function load(name) {
  return new Promise((resolve, reject) => {
    document.head.append(element("script", { src: `../data/${name}.js`, onerror: reject, resolve }));
  });
}
Reflect.set(window, "jhoundLoaded", (/** @type {unknown} */ data) => Reflect.get(document.currentScript ?? {}, "resolve")(data));

/**
 * @param {Column} column
 * @param {Packed | number[]} packed
 * @returns {Cell}
 */
function cellOf(column, packed) {
  if (column.choices) {
    const choices = column.choices;
    const cells = [packed].flat().map((choice) => cellOf({ ...column, choices: undefined }, choices[Number(choice)][2]));
    return cells.length === 1 ? cells[0] : cellOf({ ...column, choices: undefined }, cells.map((cell) => cell.text).join(", "));
  }
  const parts = typeof packed === "number" ? [count(packed), "", "", packed] : [packed].flat();
  const [text, note = "", link = "", number = null, rank = null, url = ""] = /** @type {any[]} */ (parts);
  return { text, note, link, number, rank, url };
}

/**
 * @param {Column} column
 * @param {Cell} cell
 */
function cellElement(column, { text, note, link }) {
  const td = element("td", { className: column.class });
  if (column.isLabelled && text) td.dataset.label = column.title;
  if (link) td.append(element("a", { href: /^https?:/.test(link) ? link : `../${link}` }, text));
  else if (column.class === "tag" && text) td.append(element("span", { className: text }, text));
  else if (text) td.append(text);
  if (note) td.append(element("small", {}, ` ${note}`));
  return td;
}

/**
 * A spreadsheet would run a cell that starts like a formula.
 * @param {(string | number)[]} cells
 */
function csvLine(cells) {
  const harmless = (/** @type {string} */ text) => (/^\s*[=+\-@]/.test(text) && !Number.isFinite(Number(text)) ? `'${text}` : text);
  const quoted = (/** @type {string} */ text) => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return `${cells.map((cell) => quoted(harmless(String(cell)))).join(",")}\n`;
}

/** The rows of a list, and those of them that the reader has chosen. */
class Rows {
  /**
   * @param {string} name
   * @param {Table} table
   * @param {Selected | null} selection
   */
  constructor(name, table, selection) {
    this.name = name;
    this.table = table;
    this.selection = selection;
    this.columns = [...table.columns, ...(selection?.columns ?? [])];
    this.length = selection?.rows.length ?? table.length;
    /** @type {Row[]} */
    this.all = [];
    /** @type {Promise<void> | undefined} */
    this.loading = undefined;
  }

  /**
   * Loads the table a part at a time. The first part is enough to show something.
   * @param {() => void} afterPart
   */
  load(afterPart) {
    const places = this.selection && new Map(this.selection.rows.map((row, place) => [row, place]));
    const loadAll = async () => {
      let at = 0;
      for (let part = 0; part < this.table.parts; part++) {
        for (const packed of await load(`${this.name}.${part}`)) {
          const place = places ? places.get(at) : at;
          if (place !== undefined) this.all[place] = { packed: [...packed, ...(this.selection?.cells[place] ?? [])] };
          at++;
        }
        if (part === 0 && this.table.parts > 1) afterPart();
      }
    };
    return (this.loading ??= loadAll());
  }

  /** @param {Row} row */
  cells(row) {
    return this.columns.map((column, at) => cellOf(column, row.packed[at]));
  }

  /** @param {string} title That of a column that filters. */
  keysIn(title) {
    const at = this.columns.findIndex((column) => column.title === title);
    const used = new Set(this.all.flatMap((row) => row.packed[at]));
    return new Set(this.columns[at].choices?.filter((_, choice) => used.has(choice)).map(([key]) => key));
  }

  /** @param {URLSearchParams} state */
  chosen(state) {
    let rows = this.all.filter(Boolean);
    this.columns.forEach((column, at) => {
      const key = state.get(column.title);
      if (!key || !column.choices) return;
      const wanted = column.choices.findIndex(([own]) => own === key);
      rows = rows.filter((row) => [row.packed[at]].flat().includes(wanted));
    });
    const words = folded(state.get("q") ?? "").split(/\s+/).filter(Boolean);
    const textOf = (/** @type {Row} */ row) => (row.text ??= folded(this.cells(row).map((it) => `${it.text} ${it.note} ${it.url}`).join(" ")));
    rows = rows.filter((row) => words.every((word) => textOf(row).includes(word)));
    return this.sorted(rows, state.get("sort") ?? "");
  }

  /**
   * Empty cells come last in either direction.
   * @param {Row[]} rows
   * @param {string} order A column's title, after a minus sign for the greatest first.
   */
  sorted(rows, order) {
    const at = this.columns.findIndex((column) => column.title === order.replace(/^-/, ""));
    if (at < 0) return rows;
    const sign = order.startsWith("-") ? -1 : 1;
    const keyed = rows.map((row) => ({ row, cell: cellOf(this.columns[at], row.packed[at]) }));
    const compare = (/** @type {Cell} */ a, /** @type {Cell} */ b) => {
      if (!a.text || !b.text) return Number(!a.text) - Number(!b.text);
      const first = a.rank ?? a.number;
      const second = b.rank ?? b.number;
      return sign * (first === null || second === null ? collator.compare(a.text, b.text) : first - second);
    };
    return keyed.sort((a, b) => compare(a.cell, b.cell)).map(({ row }) => row);
  }

  /** @param {Row[]} rows */
  csv(rows) {
    const spread = (/** @type {Column} */ column, /** @type {(string | number)[]} */ [own, note, url]) =>
      [own, ...(column.notes ? [note] : []), ...(column.hasUrls ? [url] : [])];
    const headings = this.columns.flatMap((column) => spread(column, [column.title, column.notes ?? "", "url"]));
    const line = (/** @type {Row} */ row) => this.cells(row).flatMap((it, at) => spread(this.columns[at], [it.number ?? it.text, it.note, it.url]));
    return [headings, ...rows.map(line)].map(csvLine);
  }
}

const readState = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");

/**
 * The rows that a list is about, if not all of its table.
 * @param {HTMLElement} list
 * @returns {Promise<Selected | null>}
 */
async function selectionOf(list) {
  if (list.dataset.selection) return load(list.dataset.selection);
  const key = "byField" in list.dataset && readState().get("field");
  if (!key) return null;
  const file = new TextEncoder().encode(key).reduce((sum, byte) => sum + byte, 0) % FIELD_FILES;
  const { columns, fields } = await load(`field-${file}`).catch(() => ({ columns: [], fields: [] }));
  const [, title = key, rows = [], kinds = [], cells = []] = fields.find((/** @type {string[]} */ [own]) => own === key) ?? [];
  return { title, rows, columns, cells: kinds.map((/** @type {number} */ kind) => cells[kind]) };
}

/** @param {HTMLElement} list */
async function enhance(list) {
  const part = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (list.querySelector(selector));
  const name = list.dataset.table ?? "";
  const field = readState().get("field");
  const rows = new Rows(name, await load(name), await selectionOf(list));
  if (rows.selection?.title) document.querySelector("h1")?.replaceChildren(`Resources with the field ${rows.selection.title}`);
  const visible = rows.columns.filter((column) => !column.isHidden);
  const firstOrder = (/** @type {Column} */ column) => (column.class === "n" ? `-${column.title}` : column.title);
  const reversed = (/** @type {string} */ order) => (order.startsWith("-") ? order.slice(1) : `-${order}`);

  /**
   * The address with one choice changed. Any other choice than the page leads back to the first page.
   * @param {string} key
   * @param {string} value
   */
  const addressWith = (key, value) => {
    const state = readState();
    state.delete("page");
    if (value) state.set(key, value);
    else state.delete(key);
    if (list.dataset.page !== "1" && !state.has("page")) state.set("page", "1");
    return `#${state}`;
  };
  const choose = (/** @type {string} */ key, /** @type {string} */ value) => {
    // Each letter that is typed is not worth a step of Back.
    const isTyping = key === "q" && value && readState().has("q");
    history[isTyping ? "replaceState" : "pushState"](null, "", addressWith(key, value));
    show();
  };

  const search = element("input", { type: "search", name: "q", placeholder: "Search", ariaLabel: "Search", autocomplete: "off" });
  const menu = (/** @type {string} */ title, /** @type {string} */ none, /** @type {string[][]} */ options) => {
    const made = element("select", { name: title, ariaLabel: title }, new Option(none, ""));
    options.forEach(([value, label]) => made.add(new Option(label, value)));
    return made;
  };
  const filters = rows.columns.flatMap((column) => {
    const choices = (column.choices ?? []).filter(([key]) => key);
    const rank = (/** @type {Packed} */ packed) => cellOf({ ...column, choices: undefined }, packed).rank ?? 0;
    choices.sort((a, b) => rank(a[2]) - rank(b[2]) || collator.compare(a[1], b[1]));
    const isWorthAMenu = choices.length > 1 || readState().has(column.title);
    return column.choices && isWorthAMenu ? [menu(column.title, `any ${column.title}`, choices.map(([key, label]) => [key, label]))] : [];
  });
  // A phone shows no headings to tap.
  const orders = visible.flatMap((column) => [[firstOrder(column), `by ${column.title}`], [reversed(firstOrder(column)), `by ${column.title}, reversed`]]);
  const controls = [search, ...filters, menu("sort", "usual order", orders)];
  controls.forEach((control) => control.addEventListener(control === search ? "input" : "change", () => choose(control.name, control.value)));
  part(".tools").prepend(...controls);

  const headings = visible.map((column) => {
    const first = firstOrder(column);
    const onclick = () => choose("sort", readState().get("sort") === first ? reversed(first) : first);
    return element("th", { className: column.class === "n" ? "n" : "" }, element("button", { onclick }, column.title));
  });
  part("thead tr").replaceChildren(...headings);

  const download = async () => {
    await rows.load(() => {});
    const href = URL.createObjectURL(new Blob(rows.csv(rows.chosen(readState())), { type: "text/csv" }));
    element("a", { href, download: location.pathname.replace(/^.*\/|(\.\d+)?\.html$/g, "") + ".csv" }).click();
  };
  list.querySelector(".tools > a")?.remove();
  part(".tools").append(element("a", { href: "#", onclick: () => (download(), false) }, "Download CSV"));

  const pager = (/** @type {number} */ here, /** @type {number} */ last) => {
    const near = Array.from({ length: 2 * PAGES_NEARBY + 1 }, (_, at) => here - PAGES_NEARBY + at);
    const pages = [...new Set([1, ...near.filter((page) => page > 1 && page < last), last])];
    const link = (/** @type {number} */ page) =>
      page === here ? element("span", { ariaCurrent: "page" }, `${page}`) : element("a", { href: addressWith("page", `${page}`), onclick: () => list.scrollIntoView() }, `${page}`);
    const links = pages.flatMap((page, at) => (at > 0 && page > pages[at - 1] + 1 ? [element("b", {}, "…"), link(page)] : [link(page)]));
    return last > 1 ? [element("b", {}, "Page"), ...links] : [];
  };

  const draw = (/** @type {string} */ suffix) => {
    const state = readState();
    const chosen = rows.chosen(state);
    const last = Math.max(1, Math.ceil(chosen.length / ROWS_PER_PAGE));
    const page = Math.min(last, Math.max(1, Math.floor(Number(state.get("page") ?? list.dataset.page)) || 1));
    const from = (page - 1) * ROWS_PER_PAGE;
    const shown = chosen.slice(from, from + ROWS_PER_PAGE);
    const line = (/** @type {Row} */ row) =>
      element("tr", {}, ...rows.cells(row).flatMap((cell, at) => (rows.columns[at].isHidden ? [] : [cellElement(rows.columns[at], cell)])));
    part("tbody").replaceChildren(...shown.map(line));
    part("nav").replaceChildren(...pager(page, last));
    const all = count(chosen.length);
    const isNarrowed = chosen.length < rows.length;
    const range = last > 1 ? `${count(from + 1)} to ${count(from + shown.length)} of ${all}` : `${all} ${isNarrowed ? "found" : "in all"}`;
    part("output").textContent = (isNarrowed ? `${range}, out of ${count(rows.length)}` : range) + suffix;
  };

  async function show() {
    const state = readState();
    if (state.get("field") !== field) return location.reload();
    controls.forEach((control) => (control.value = state.get(control.name) ?? ""));
    const order = state.get("sort");
    visible.forEach(({ title }, at) => (headings[at].ariaSort = { [title]: "ascending", [`-${title}`]: "descending" }[order ?? ""] ?? null));
    // The page as it was written is right until something is chosen, and a long list is not loaded before then.
    if (!state.size && !rows.loading && rows.table.parts > 1) return;
    await rows.load(() => draw(" so far"));
    draw("");
    // A selection may lack some of its table's values.
    for (const filter of filters) {
      const keys = rows.keysIn(filter.name);
      [...filter.options].forEach((option) => (option.hidden = Boolean(option.value) && !keys.has(option.value)));
    }
  }

  // The skip link changes the address too, and must not undo the reader's choices.
  document.querySelector(".skip")?.addEventListener("click", (event) => {
    event.preventDefault();
    document.querySelector("main")?.focus();
  });
  addEventListener("hashchange", show);
  show();
}

document.querySelectorAll("section").forEach((section) => section.matches(".list") && enhance(section));
