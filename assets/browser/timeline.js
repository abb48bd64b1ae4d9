// The pictures of a search: who had each slice, the forecast, and a derivation's prices. All stretch to their box.
import { html, svg } from "./dom.js";

const WIDTH = 1000;
const THINNEST_SLICE = 2;
const MOST_UNFOLDED = 8;

const strip = (kind, ...children) => svg("svg", { class: kind, viewBox: `0 0 ${WIDTH} 1`, preserveAspectRatio: "none" }, children);
const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
export const counted = (number) => number.toLocaleString("en");
export const rounded = (number) => `${+number.toPrecision(3)}`.replace("-", "−");

/** A track for each group of strategies. The chosen one's group is unfolded, and so are all if they are few. */
export function tracksOf({ lanes, strategy }) {
  const chosen = lanes.find(({ name }) => name === strategy);
  return [...Map.groupBy(lanes, ({ group }) => group)].flatMap(([group, own]) =>
    (group === chosen.group || lanes.length <= MOST_UNFOLDED || own.length === 1
      ? own.map((lane) => ({ label: lane.name, lanes: [lane], isChosen: lane === chosen }))
      : [{ label: `${group} (${own.length})`, lanes: own }]));
}

export function paintTrack({ lanes }, total) {
  const block = ([from, to, share]) => {
    const width = Math.max(THINNEST_SLICE, WIDTH * (to - from) / total);
    return `M${Math.min(WIDTH * from / total, WIDTH - width)} 1h${width}v${-Math.max(share, 0.08)}h${-width}Z`;
  };
  return strip("slices", lanes.map(({ name, spans }) => svg("path", { d: spans.map(block).join("") }, svg("title", {}, name))));
}

/** Of the lanes, the one with a slice nearest to that moment. */
export function laneNear(lanes, moment) {
  const distance = ({ spans }) => Math.min(...spans.map(([from, to]) => Math.max(from - moment, moment - to)));
  return lanes.reduce((best, lane) => (distance(lane) < distance(best) ? lane : best));
}

export function paintForecast(forecasts, total) {
  const points = forecasts.map(([moment, , chance]) => [WIDTH * moment / total, 1 - chance]);
  const line = `M${points.join("L")}H${WIDTH}`;
  return strip("forecast", svg("path", { class: "area", d: `${line}V1H${points[0][0]}Z` }), svg("path", { class: "line", d: line }));
}

export const paintAxis = (total) =>
  html("div", { class: "axis" }, [0, 0.5, 1].map((share) => html("span", {}, brief.format(Math.round(share * total)))));

/** Each band spans the prices of a run of choices. Returns the picture, and the ends of its scale. */
export function paintPrices({ bands, first, count, needed, needed_prices: neededPrices }) {
  const [low, high] = bands.length ? [Math.min(...bands.flat()), Math.max(...bands.flat())] : [0, 0];
  const y = (price) => (high > low ? 0.9 - 0.8 * (price - low) / (high - low) : 0.5);
  const x = (place, of) => WIDTH * (place + 0.5) / of;
  const all = bands.map(([least, most], place) => `M${x(place, bands.length)} ${y(least)}V${y(most)}`);
  const lit = needed.map((row, place) => `M${x(row - first, count)} ${y(neededPrices[place])}v0`);
  const paths = [svg("path", { class: bands.length < 100 ? "few" : "", d: all.join("") }), svg("path", { class: "needed", d: lit.join("") })];
  return { picture: strip("bands", paths), low, high };
}
