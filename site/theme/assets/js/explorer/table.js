// Writes a view into the table that Python rendered. Text only ever goes in as text.
import { number, signed, standing } from "./wording.js";

// The position and the name come before the data's columns.
const LEADING = 2;

// A long table takes too long to lay out between two moves of a slider. So a screenful of rows is
// shown at once, and the rest follow when the reader pauses.
const LEAST_ROW_HEIGHT = 36;
const FEWEST_ROWS = 24;
const PAUSE_MS = 150;

export function tablePainter(table, data) {
  const rows = [];
  for (const row of table.querySelectorAll("[data-row]")) rows[row.dataset.row] = row;
  const [groups, headings] = table.tHead.rows;
  let pending;

  return (view, state) => {
    const shown = data.columns.map(({ id, layer }) =>
      view.columns.findIndex((column) => column.id === id && column.layer === layer),
    );
    const screenful = Math.max(FEWEST_ROWS, Math.ceil(innerHeight / LEAST_ROW_HEIGHT));

    function paintUpTo(end, delay) {
      const lines = view.lines.slice(0, end);
      for (const line of lines.slice(end - screenful)) paintRow(rows[line.index], line, view, shown, data);
      for (const body of table.tBodies) {
        const own = lines.filter(({ section }) => section === body.dataset.section);
        body.hidden = !own.length;
        arrange(body, [...body.querySelectorAll(".caption"), ...own.map(({ index }) => rows[index])]);
      }
      table.ariaBusy = end < view.lines.length;
      if (end < view.lines.length) pending = setTimeout(paintUpTo, delay, end + screenful, 0);
    }

    clearTimeout(pending);
    paintHead(groups, headings, data, view, state, shown);
    paintUpTo(screenful, PAUSE_MS);
  };
}

function paintRow(row, line, view, shown, data) {
  const cells = [...row.cells];
  write(cells[0], `${line.position ?? ""}`);
  shown.forEach((at, column) => {
    const element = cells[LEADING + column];
    element.toggleAttribute("hidden", at < 0);
    if (at >= 0) paintCell(element, view.columns[at], line.cells[at], line, data);
  });
}

// Rows that are already in order stay put: moving one makes the browser style it afresh.
function arrange(body, rows) {
  const wanted = new Set(rows);
  for (const row of [...body.rows]) if (!wanted.has(row)) row.remove();
  let next = body.firstElementChild;
  for (const row of rows) {
    if (row === next) next = next.nextElementSibling;
    else body.insertBefore(row, next);
  }
}

function paintHead(groups, headings, data, view, state, shown) {
  for (const heading of groups.querySelectorAll("th")) {
    const { group, layer = "" } = heading.dataset;
    const span = view.columns.filter((column) => column.group === group && column.layer === layer).length;
    heading.hidden = !span;
    heading.colSpan = span || 1;
  }
  [...headings.cells].forEach((heading, index) => {
    const column = data.columns[index - LEADING];
    if (column) {
      heading.hidden = shown[index - LEADING] < 0;
      write(heading.querySelector("span"), (state.units.length === 1 && column.label_for_one) || column.label);
    }
    const isSorted = !heading.hidden && heading.querySelector("button").dataset.sort === view.sort;
    const descending = (column?.better === "high") !== state.reversed;
    if (isSorted) heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    else heading.removeAttribute("aria-sort");
  });
}

function paintCell(element, { kind, digits }, { value, text, state = "", tip = "", detail = "" }, line, data) {
  if (element.className !== state) element.className = state;
  if (element.title !== tip) element.title = tip;
  const explains = tip && state !== "fewer" && (state !== "undefined" || line.row.ranked);
  if (explains) element.tabIndex = 0;
  else element.removeAttribute("tabindex");

  const { low = null, high = null, lead_low = null, lead_high = null, verdict, tier } = line.uncertainty;
  if (kind === "headline") {
    const [figure, interval, track, place] = element.children;
    write(place, standing(tier, line.wouldBe));
    write(figure, text);
    write(interval, low === null ? "" : `${number(low, digits)}–${number(high, digits)}`);
    const along = (point) => (point - data.scale[0]) / (data.scale[1] - data.scale[0]);
    track.hidden = value === null;
    track.style = `--at:${along(value)};--from:${along(low ?? value)};--to:${along(high ?? value)}`;
  } else if (kind === "lead") {
    const [figure, judgement, record] = element.children;
    write(figure, text);
    write(judgement, data.verdicts[verdict] ?? "");
    judgement.dataset.verdict = verdict ?? "";
    write(record, detail + (lead_low === null ? "" : ` · ${signed(lead_low, digits)} to ${signed(lead_high, digits)}`));
  } else {
    write(element, text);
  }
}

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
