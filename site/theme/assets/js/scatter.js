// Draws what bench/report/scatter.py describes. Plotly is fetched when a figure nears the screen.
const MARGIN = { l: 46, r: 10, t: 10, b: 44 };
const FONT_SIZE = 12;
const MARKER = 11;
// Where a label may sit, as steps right and down from its point, the likeliest first.
const SIDES = {
  "top center": [0, -1], "middle right": [1, 0], "middle left": [-1, 0], "bottom center": [0, 1],
  "top right": [1, -1], "top left": [-1, -1], "bottom right": [1, 1], "bottom left": [-1, 1],
};

let loading;
const loadPlotly = () =>
  (loading ??= new Promise((onload, onerror) => {
    const src = new URL("plotly.min.js", import.meta.url);
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }));

// Plotly reads tags in any text.
const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export function start(element) {
  const figure = JSON.parse(element.dataset.scatter);
  const redraw = () => draw(element, figure);
  const nearing = new IntersectionObserver(
    async (entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      nearing.disconnect();
      await loadPlotly();
      new ResizeObserver(redraw).observe(element);
      new MutationObserver(redraw).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
    },
    { rootMargin: "300px" },
  );
  nearing.observe(element);
}

function draw(element, { x, y, points, front }) {
  const style = getComputedStyle(element);
  const [ink, muted, line, paper] = ["ink", "muted", "line", "paper"].map((name) => style.getPropertyValue(`--${name}`));
  const legend = element.nextElementSibling;
  const hue = ({ type }) => getComputedStyle(legend.querySelector(`[data-type="${CSS.escape(type)}"]`)).getPropertyValue("--hue");
  const [width, height] = [element.clientWidth, element.clientHeight];
  const [across, up] = [scaleOf(x, points.map((point) => point.x)), scaleOf(y, points.map((point) => point.y))];
  const area = { width: width - MARGIN.l - MARGIN.r, height: height - MARGIN.t - MARGIN.b };
  if (area.width <= 0) return;
  const spots = points.map((point) => [across.share(point.x) * area.width, (1 - up.share(point.y)) * area.height]);
  const sides = placeLabels(points, spots, area, `${FONT_SIZE}px ${style.fontFamily}`);
  const coordinates = (some) => ({ x: some.map((point) => point.x), y: some.map((point) => point.y) });

  const traces = [
    { ...coordinates(front), mode: "lines", line: { shape: "hv", dash: "dot", width: 1.5, color: muted }, hoverinfo: "skip" },
    {
      ...coordinates(points),
      mode: "markers+text",
      text: points.map(({ name }, index) => (sides[index] ? asText(name) : "")),
      textposition: sides.map((side) => side ?? "top center"),
      textfont: { color: ink },
      hovertext: points.map(({ name, remark }) => `<b>${asText(name)}</b><br>${asText(remark)}`),
      hovertemplate: `%{hovertext}<br>${y.title}: %{y:.2f}<br>${x.title}: %{x:,.2f}<extra></extra>`,
      marker: {
        size: MARKER,
        color: points.map((point) => (point.comparable ? hue(point) : paper)),
        line: { width: 2, color: points.map(hue) },
      },
    },
  ];
  const decades = ([from, to]) => to - from;
  const axis = ({ title, log }, { range }) => ({
    title: { text: title, standoff: 8, font: { size: FONT_SIZE } },
    ...(log && { type: "log", tickformat: ",~g", dtick: decades(range) > 2 ? 1 : decades(range) > 1 ? "D2" : null }),
    range, gridcolor: line, zeroline: false, fixedrange: true,
  });
  const layout = {
    width, height, margin: MARGIN, showlegend: false, dragmode: false,
    paper_bgcolor: "transparent", plot_bgcolor: "transparent",
    font: { family: style.fontFamily, size: FONT_SIZE, color: muted },
    hoverlabel: { bgcolor: ink, bordercolor: ink, font: { color: paper } },
    xaxis: axis(x, across), yaxis: axis(y, up),
  };
  Plotly.newPlot(element, traces, layout, { displayModeBar: false });
}

function scaleOf({ log, reversed }, values) {
  const transform = log ? Math.log10 : Number;
  const [least, most] = [transform(Math.min(...values)), transform(Math.max(...values))];
  const room = (most - least) * 0.1 || 0.5;
  const range = reversed ? [most + room, least - room] : [least - room, most + room];
  return { range, share: (value) => (transform(value) - range[0]) / (range[1] - range[0]) };
}

// Each label takes the first side where it covers nothing. One with no such side shows on hover.
function placeLabels(points, spots, area, font) {
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font });
  const taken = spots.map(([x, y]) => ({ x, y, width: MARKER, height: MARKER }));
  const overlap = (a, b) => Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;
  return points.map(({ name }, index) => {
    const [width, height] = [ruler.measureText(name).width, FONT_SIZE + 1];
    for (const [side, [right, down]] of Object.entries(SIDES)) {
      const x = spots[index][0] + right * (width / 2 + MARKER * 0.8);
      const box = { x, y: spots[index][1] + down * (height / 2 + MARKER * 0.7), width, height };
      if (x > width / 2 && x < area.width - width / 2 && !taken.some((other) => overlap(box, other))) {
        taken.push(box);
        return side;
      }
    }
    return null;
  });
}
