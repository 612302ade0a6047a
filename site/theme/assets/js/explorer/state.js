// The reader's choices, and how they are kept in the address.
export function defaults(data) {
  return {
    units: data.presets[0].units,
    weights: data.groups.map((group) => Number((group.weight * 100).toFixed(6))),
    layer: data.layers[0],
    type: "",
    find: "",
    sort: data.columns.find((column) => column.kind === "headline").id,
    reversed: false,
  };
}

export const presetOf = (data, units) => data.presets.find((preset) => `${preset.units}` === `${units}`);

// Whatever the address gets wrong falls back to its default.
export function fromAddress(data, search) {
  const query = new URLSearchParams(search);
  const state = defaults(data);
  const named = state.units.filter((unit) => query.getAll(data.unit).includes(data.units[unit].id));
  const preset = data.presets.find(({ id }) => id === query.get("preset"));
  if (named.length || query.get("preset") === "none") state.units = named;
  else if (preset) state.units = preset.units;

  const weights = query.get("weights")?.split("_").map(parseFloat);
  if (weights?.length === data.groups.length && weights.every((weight) => weight >= 0 && weight <= 100)) {
    state.weights = weights;
  }
  const allowed = {
    layer: data.layers,
    type: data.rows.map((row) => row.type),
    sort: ["position", "name", ...data.columns.map((column) => column.id)],
  };
  for (const [key, options] of Object.entries(allowed)) {
    if (options.includes(query.get(key))) state[key] = query.get(key);
  }
  return { ...state, find: query.get("find") ?? "", reversed: query.get("order") === "reversed" };
}

export function toAddress(data, state) {
  const usual = defaults(data);
  const query = new URLSearchParams();
  const preset = presetOf(data, state.units);
  if (!state.units.length) query.set("preset", "none");
  else if (!preset) state.units.forEach((unit) => query.append(data.unit, data.units[unit].id));
  else if (preset !== data.presets[0]) query.set("preset", preset.id);
  if (`${state.weights}` !== `${usual.weights}`) query.set("weights", state.weights.join("_"));
  for (const key of ["layer", "type", "find", "sort"]) {
    if (state[key] !== usual[key]) query.set(key, state[key]);
  }
  if (state.reversed) query.set("order", "reversed");
  return query.toString();
}
