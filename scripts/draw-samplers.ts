// Draws docs/samplers.svg: each sampler on the same two-dimensional data.
import { writeFileSync } from "node:fs";
import { OriginKind } from "rarefit";
import { METHOD_NAMES, samplerNamed } from "rarefit/workflow";
import { listOf } from "../src/data/arrays.ts";
import { normalQuantile } from "../src/data/normal.ts";
import { randomStream } from "../src/data/random.ts";

const [PANEL, TITLE, GAP, COLUMNS] = [200, 22, 12, 5];
const STYLES = {
  "common row": 'stroke="#8794a3" stroke-width="3.5"',
  "removed row": 'stroke="#e9b8e4" stroke-width="3.5"',
  "new common row": 'stroke="#1f4e8c" stroke-width="3.5"',
  "new rare row": 'stroke="#f0a830" stroke-width="2.5"',
  "rare row": 'stroke="#a3240f" stroke-width="4.5"',
  "copied rare row": 'stroke="#a3240f" stroke-width="9" opacity=".35"',
};
const VARIANTS: Record<string, Record<string, unknown>[]> = {
  "borderline-smote": [{ kind: "borderline-2" }],
  "near-miss": [{ version: 2 }, { version: 3 }],
};

function lump(count: number, [x, y]: number[], [width, height]: number[]): number[][] {
  const random = randomStream("lump", x, y);
  const normal = (position: number) => normalQuantile(0.003 + 0.994 * random(position));
  return listOf(count, (row) => [x + width * normal(2 * row), y + height * normal(2 * row + 1)]);
}

// A rare class with a lump on the border, a lump apart, and strays.
const common = lump(260, [78, 105], [26, 32]);
const rare = [...lump(22, [132, 128], [15, 16]), ...lump(9, [163, 42], [9, 9]), ...lump(3, [55, 90], [15, 30])];
const [X, y] = [
  [...common, ...rare],
  [...common.map(() => 0), ...rare.map(() => 1)],
];

/** A line of no length with round ends is the shortest way to write a dot. */
const dots = (points: number[][], style: string) =>
  points.length === 0
    ? ""
    : `<path ${style} d="${points.map(([a, b]) => `M${Math.round(a)} ${Math.round(b)}h0`).join("")}"/>`;

async function layersOf(
  name: string,
  options: Record<string, unknown>,
): Promise<Record<keyof typeof STYLES, number[][]>> {
  const { origin, ...result } = await samplerNamed(name, options).resample(X, y);
  const made = (label: number, kind: number) =>
    result.X.filter((_, row) => result.y[row] === label && origin.kind[row] === kind);
  const kept = new Set(origin.source.filter((_, row) => origin.kind[row] === OriginKind.original));
  return {
    "removed row": X.filter((_, row) => !kept.has(row)),
    "common row": made(0, OriginKind.original),
    "new common row": made(0, OriginKind.synthetic),
    "new rare row": made(1, OriginKind.synthetic),
    "copied rare row": rare.filter(
      (_, place) => origin.source.includes(common.length + place, kept.size) && made(1, OriginKind.copy).length > 0,
    ),
    "rare row": made(1, OriginKind.original),
  };
}

const cases = METHOD_NAMES.flatMap((name) => [{}, ...(VARIANTS[name] ?? [])].map((options) => ({ name, options })));
const at = (place: number, content: string) =>
  `<g transform="translate(${GAP + (place % COLUMNS) * (PANEL + GAP)} ${TITLE + Math.floor(place / COLUMNS) * (PANEL + TITLE + GAP)})">${content}</g>`;

const legend = Object.entries(STYLES).map(
  ([meaning, style], line) =>
    `${dots([[20, 40 + 24 * line]], style)}<text x="34" y="${44 + 24 * line}">${meaning}</text>`,
);
const panels = [at(0, legend.join(""))];
for (const { name, options } of cases) {
  const title = [samplerNamed(name).spec.name, ...Object.values(options).map((value) => String(value).at(-1))].join(
    " ",
  );
  const layers = Object.entries(await layersOf(name, options)).map(([meaning, points]) =>
    dots(points, STYLES[meaning as keyof typeof STYLES]),
  );
  const frame = `<rect width="${PANEL}" height="${PANEL}" fill="none" stroke="#d5dae0"/>`;
  panels.push(at(panels.length, `<text y="-6">${title}</text>${frame}${layers.join("")}`));
}

const [width, height] = [COLUMNS * (PANEL + GAP) + GAP, Math.ceil(panels.length / COLUMNS) * (PANEL + TITLE + GAP)];
writeFileSync(
  "docs/samplers.svg",
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12" stroke-linecap="round">
<rect width="100%" height="100%" fill="#fff"/>
${panels.join("\n")}
</svg>
`,
);
