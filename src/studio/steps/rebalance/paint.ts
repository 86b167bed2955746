// Draws a map of resampling on a canvas.
import { listOf } from "../../../data/arrays.ts";
import type { MapPoint, ResamplingMap } from "../../../workflow/resampling-map.ts";

type Place = (point: MapPoint) => [x: number, y: number];

const [MARGIN, OUTLYING, COLOURS] = [14, 0.002, 5];

/** Each class's colour. The largest is grey, and so are the next if the colours run out. */
export function coloursOf({ classes }: ResamplingMap, largestFirst: readonly string[]): string[] {
  return listOf(classes.length, (code) => {
    const fromLast = largestFirst.length - 1 - largestFirst.indexOf(String(classes[code]));
    return fromLast < Math.min(COLOURS, classes.length - 1) ? `series-${fromLast}` : "plain";
  });
}

/** A few far rows would squeeze the rest into a corner, so they are drawn at the edge. */
export function placer({ given }: ResamplingMap, width: number, height: number): Place {
  const scale = (axis: "x" | "y", length: number) => {
    const sorted = Float64Array.from(given, (point) => point[axis]).toSorted();
    const skipped = Math.floor(OUTLYING * sorted.length);
    const [low, high] = [sorted[skipped], sorted.at(-1 - skipped)!];
    const slack = (high - low) / 4;
    const [least, most] = [Math.max(sorted[0], low - slack), Math.min(sorted.at(-1)!, high + slack)];
    const share = (value: number) => (most > least ? Math.min(1, Math.max(0, (value - least) / (most - least))) : 0.5);
    return (value: number) => MARGIN + (length - 2 * MARGIN) * share(value);
  };
  const [across, up] = [scale("x", width), scale("y", height)];
  return ({ x, y }) => [across(x), height - up(y)];
}

export function paintRows(canvas: HTMLCanvasElement, map: ResamplingMap, colours: readonly string[]): void {
  const { pen, place, ink, dot, links } = begin(canvas, map);
  const [inks, paper] = [colours.map(ink), ink("paper")];
  const isPlain = ({ code }: MapPoint) => colours[code] === "plain";
  function paintGiven(point: ResamplingMap["given"][number]): void {
    pen.fillStyle = pen.strokeStyle = inks[point.code];
    pen.globalAlpha = point.isDropped ? 0.5 : isPlain(point) ? 0.65 : 1;
    if (point.isDropped) cross(pen, ...place(point));
    else pen.fill(dot(point, isPlain(point) ? 2.4 : 3));
  }
  function paintAdded(point: MapPoint): void {
    Object.assign(pen, { fillStyle: paper, strokeStyle: inks[point.code], globalAlpha: 0.75 });
    pen.fill(dot(point, 2.4));
    pen.stroke(dot(point, 2.4));
  }

  map.given.filter(isPlain).forEach(paintGiven);
  pen.globalAlpha = 0.1;
  for (const point of map.added) {
    pen.strokeStyle = inks[point.code];
    pen.stroke(links(point));
  }
  // The fewer go on top, where the others cannot bury them.
  const coloured = map.given.filter((point) => !isPlain(point));
  const layers = [() => map.added.forEach(paintAdded), () => coloured.forEach(paintGiven)];
  for (const paint of coloured.length < map.added.length ? layers : layers.toReversed()) paint();
}

/** Shows one new row with its parents. */
export function paintFamily(canvas: HTMLCanvasElement, map: ResamplingMap, chosen: number | undefined): void {
  const { pen, ink, dot, links } = begin(canvas, map);
  if (chosen === undefined) return;
  const point = map.added[chosen];
  pen.fillStyle = pen.strokeStyle = ink("ink");
  pen.lineWidth = 2;
  pen.stroke(links(point));
  for (const parent of point.parents) pen.fill(dot(map.given[parent], 5));
  pen.fillStyle = ink("paper");
  pen.fill(dot(point, 5));
  pen.stroke(dot(point, 5));
}

/** Clears the canvas, and gives it a pixel for each of the screen's. */
function begin(canvas: HTMLCanvasElement, map: ResamplingMap) {
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d")!;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const [place, style] = [placer(map, width, height), getComputedStyle(canvas)];
  return {
    pen,
    place,
    ink: (name: string) => style.getPropertyValue(`--${name}`),
    dot(this: void, point: MapPoint, radius: number): Path2D {
      const path = new Path2D();
      path.arc(...place(point), radius, 0, 2 * Math.PI);
      return path;
    },
    links: (point: ResamplingMap["added"][number]) =>
      new Path2D(point.parents.map((parent) => `M${place(point).join()}L${place(map.given[parent]).join()}`).join("")),
  };
}

function cross(pen: CanvasRenderingContext2D, x: number, y: number): void {
  pen.stroke(new Path2D(`M${x - 2.5} ${y - 2.5}l5 5m0 -5l-5 5`));
}
