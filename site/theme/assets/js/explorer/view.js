// From the data and the reader's choices to the table's contents. Python has done all the ranking
// within units: this only averages. bench/report/explorer/table.py writes the default view.
import { presetOf } from "./state.js";
import { DASH, counted, number, signed } from "./wording.js";

const SECTIONS = ["placed", "partial", "unranked"];
const DEEPEST_SHADE = 8;
const NOTES_IN_A_TIP = 4;
// Headlines closer than this are tied: they differ by rounding error alone.
const TIE = 1e-8;
// The published weights are held to eight decimals, and a sixth has more.
const SAME_WEIGHT = 1e-7;

const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => (values.length ? Math.round((sum(values) / values.length) * 1e9) / 1e9 : null);
const chosen = (values, units) => units.map((unit) => values[unit]).filter((value) => value !== null);
const goodness = (column, value) => (column.better === "high" ? value : -value);

export function viewOf(data, state) {
  const { units } = state;
  const shares = state.weights.map((weight) => weight / (sum(state.weights) || 1));
  const reweighted = data.groups.some((group, index) => Math.abs(shares[index] - group.weight) > SAME_WEIGHT);
  const preset = presetOf(data, state);
  // What stands beside the headline follows from it, and so holds for the published weights only.
  const overall = data.columns.find((column) => column.kind === "headline").group;
  const stale = (column) => reweighted && column.group === overall && column.kind !== "headline";
  const columns = data.columns
    .filter((column) => [state.layer, ""].includes(column.layer) && !stale(column))
    .map((column) =>
      reweighted && column.kind === "headline" ? { ...column, values: weighted(data, shares) } : column,
    );

  const headline = columns.find((column) => column.kind === "headline");
  const counting = units.filter((unit) => headline.values.some((values) => values[unit] !== null));
  const own = headline.values.map((values) => chosen(values, units));
  const placed = own.map(({ length }, index) => data.rows[index].in_field && length > 0 && length === counting.length);
  const field = headline.values.filter((_, index) => placed[index]);
  const merits = field.map((values) => goodness(headline, mean(chosen(values, units))));
  const oneFit = units.length === 1 && data.units[units[0]].one_fit;
  // A row that lacks some units is set against the field on those that it has.
  const places = headline.values.map((values, index) => {
    if (oneFit || !own[index].length || !field.length) return null;
    const has = units.filter((unit) => values[unit] !== null);
    const rivals = placed[index] ? merits : field.map((theirs) => goodness(headline, mean(chosen(theirs, has))));
    const merit = goodness(headline, mean(own[index]));
    return 1 + rivals.filter((theirs) => theirs > merit + TIE).length;
  });
  const cells = columns.map((column) => rememberedCells(data, column, units, placed));

  const lines = data.rows.map((row, index) => ({
    index,
    row,
    section: placed[index] ? "placed" : row.ranked ? "partial" : "unranked",
    position: placed[index] ? places[index] : null,
    wouldBe: placed[index] ? null : places[index],
    cells: cells.map((column) => column[index]),
    uncertainty: (!reweighted && preset?.uncertainty[index]) || {},
  }));
  const sort = ["position", "name", ...columns.map(({ id }) => id)].includes(state.sort) ? state.sort : headline.id;
  const ordered = sorted(sorted(lines, columns, headline.id, false), columns, sort, state.reversed);
  const visible = SECTIONS.flatMap((name) => ordered.filter(({ section }) => section === name)).filter(matcher(state));
  return { columns, lines: visible, sort, shares, reweighted, preset, counting };
}

// A group with no value in a unit is dropped there, and the other weights are renormalised.
function weighted({ rows, units, groups }, shares) {
  return rows.map((_, row) =>
    units.map((_, unit) => {
      let total = 0;
      let weight = 0;
      groups.forEach(({ values }, group) => {
        if (values[row][unit] === null) return;
        total += shares[group] * values[row][unit];
        weight += shares[group];
      });
      return weight ? total / weight : null;
    }),
  );
}

// Sorting changes no cell, and a slider only the headline's.
const remembered = new WeakMap();

function rememberedCells(data, column, units, placed) {
  const key = `${units} ${placed}`;
  if (remembered.get(column)?.key !== key) remembered.set(column, { key, cells: cellsOf(data, column, units, placed) });
  return remembered.get(column).cells;
}

function cellsOf(data, column, units, placed) {
  const values = column.values.map((all) => chosen(all, units));
  if (["coverage", "text", "lead"].includes(column.kind)) {
    return data.rows.map((row, index) => tally(column, row, values[index], units.length));
  }
  const fullest = Math.max(...values.map(({ length }) => length));
  const included = new Set(units);
  const cells = data.rows.map((row, index) => {
    const notes = (column.notes[index] ?? []).filter(([unit]) => included.has(unit));
    const failures = notes.filter(([, , failed]) => failed);
    const lost = column.kind !== "headline" && failures.some(([unit]) => column.values[index][unit] === null);
    const value = lost ? null : mean(values[index]);
    const cell = { value, text: number(value, column.digits), state: "", tip: "" };
    const count = values[index].length;
    if (failures.length && value === null) return { ...cell, text: "failed", state: "failed", tip: tipOf(data, failures) };
    if (failures.length) return { ...cell, state: "flagged", tip: tipOf(data, failures) };
    if (value === null) {
      const absent = row.ranked ? "Not recorded." : "Not ranked, or not run.";
      return { ...cell, state: "undefined", tip: tipOf(data, notes) || absent };
    }
    if (count < fullest) {
      return { ...cell, state: "fewer", tip: `Over ${counted(count, data.unit)}, where others have ${fullest}.` };
    }
    return notes.length && units.length === 1 ? { ...cell, state: "noted", tip: tipOf(data, notes) } : cell;
  });
  const comparable = ({ value }, index) => value !== null && placed[index] && values[index].length === fullest;
  if (column.shaded) shade(column, cells.filter(comparable));
  return cells;
}

function shade(column, cells) {
  const merits = cells.map(({ value }) => goodness(column, value));
  const [least, most] = [Math.min(...merits), Math.max(...merits)];
  if (least === most) return;
  cells.forEach((cell, index) => {
    const level = Math.round(((merits[index] - least) / (most - least)) * DEEPEST_SHADE);
    cell.state = `${cell.state} s${level}${merits[index] === most ? " best" : ""}`.trim();
  });
}

function tally(column, row, values, unitCount) {
  if (column.kind === "coverage") return { value: values.length, text: `${values.length}/${unitCount}` };
  if (!values.length) return { value: null, text: DASH, state: "undefined" };
  if (column.kind === "text") {
    const levels = [...new Set(values)].sort((a, b) => a - b);
    return { value: levels[0], text: levels.map((level) => column.levels[level]).join(", ") };
  }
  const record = [1, 0, -1].map((sign) => values.filter((value) => Math.sign(value) === sign).length);
  const detail = `${unitCount > 1 ? `${record.join("–")} ` : ""}vs ${row.baseline}`;
  return { value: mean(values), text: signed(mean(values), column.digits), detail, record };
}

function tipOf(data, notes) {
  const lines = notes.slice(0, NOTES_IN_A_TIP).map(([unit, text]) => `${data.units[unit].name}: ${text}`);
  if (notes.length > lines.length) lines.push(`And ${notes.length - lines.length} more.`);
  return lines.join("\n");
}

// Best first, unless reversed. Rows with no value stay last either way.
function sorted(lines, columns, sort, reversed) {
  const direction = reversed ? -1 : 1;
  if (sort === "name") {
    const { compare } = new Intl.Collator("en", { numeric: true });
    return lines.toSorted((a, b) => direction * compare(a.row.name, b.row.name));
  }
  const at = columns.findIndex(({ id, kind }) => (sort === "position" ? kind === "headline" : id === sort));
  return lines.toSorted((a, b) => {
    const [first, second] = [a.cells[at].value, b.cells[at].value];
    if (first === null || second === null) return (first === null) - (second === null);
    return direction * goodness(columns[at], second - first);
  });
}

function matcher({ type, find }) {
  const words = find.toLowerCase().split(/\s+/);
  return ({ row }) => {
    const text = [row.name, row.id, row.type, ...row.badges].join(" ").toLowerCase();
    return (!type || row.type === type) && words.every((word) => text.includes(word));
  };
}
