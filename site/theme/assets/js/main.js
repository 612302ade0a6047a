// Starts whichever components the page holds. Each one's code is fetched only when it is needed.
import "./tips.js";

const components = {
  explorer: "./explorer/explorer.js",
  scatter: "./scatter.js",
  maps: "./maps.js",
  panels: "./panels.js",
};

for (const [name, path] of Object.entries(components)) {
  for (const element of document.querySelectorAll(`[data-${name}]`)) {
    import(path).then((component) => component.start(element));
  }
}

// Material puts the manual's tables in frames that scroll, which the keyboard must reach.
addEventListener("load", () => {
  for (const frame of document.querySelectorAll(".md-typeset__scrollwrap")) frame.tabIndex = 0;
});
