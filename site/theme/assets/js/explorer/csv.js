// The view as a CSV file: its rows in their order, at full precision, and what they were made from.
export function download(data, view, state) {
  const setting = {
    [`${data.unit}s`]: state.units.map((unit) => data.units[unit].id).join(" "),
    weights: data.groups.map(({ id }, index) => `${id}:${Number(view.shares[index].toFixed(6))}`).join(" "),
  };
  const records = view.lines.map((line) => ({ ...recordOf(view, line), ...setting }));
  const rows = [Object.keys(records[0]), ...records.map(Object.values)];
  // The byte-order mark tells Excel that this is UTF-8.
  const text = `\uFEFF${rows.map((row) => `${row.map(field).join(",")}\r\n`).join("")}`;
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: `${data.name}.csv` }).click();
  URL.revokeObjectURL(href);
}

function recordOf(view, { row, position, wouldBe, cells, uncertainty }) {
  const record = { position, method: row.id, name: row.name, type: row.type, badges: row.badges.join(" ") };
  view.columns.forEach(({ id, kind, layer }, index) => {
    const { value, text, state, tip, record: [wins, ties, losses] = [] } = cells[index];
    const { low, high, lead_low, lead_high, verdict } = uncertainty;
    const isText = state === "failed" || (kind === "text" && value !== null);
    record[layer ? `${id} (${layer})` : id] = isText ? text : value;
    if (kind === "headline") Object.assign(record, { low, high, note: tip });
    if (kind === "lead") {
      Object.assign(record, { baseline: row.baseline, wins, ties, losses, lead_low, lead_high, verdict });
    }
  });
  return { ...record, tier: uncertainty.tier, would_be: wouldBe };
}

// An apostrophe keeps a spreadsheet from running text as a formula, wherever it splits the line.
function field(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${value.replace(/(^|[;\t\r\n])(?=[\s"]*[=+\-@])/g, "$1'").replaceAll('"', '""')}"`;
}
