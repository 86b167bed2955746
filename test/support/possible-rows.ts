import { times, uniform } from "./data.ts";

const DAY = 86_400_000;
const CITIES = { Bari: "Italy", Rome: "Italy", Bonn: "Germany", Nice: "France", Lyon: "France" };
const PLANS = ["free", "basic", "plus"];
const YEARS_BY_DEGREE = { none: 8, school: 12, college: 16, doctorate: 21 };

/** Records with every kind of constraint. Class 1 and class 2 each lack some combinations that class 0 has. */
export function createConstrainedRecords(counts, seed = 0) {
  const next = uniform(seed);
  const drawInteger = (limit) => Math.floor(next() * limit);
  const y = counts.flatMap((count, label) => times(count, () => [next(), label])).toSorted((a, b) => a[0] - b[0]);
  const X = y.map(([, label]) => {
    const city = Object.keys(CITIES)[drawInteger(5 - label)];
    const degree = Object.keys(YEARS_BY_DEGREE)[drawInteger(4)];
    const [plan, hasLoan, hasChildren] = [drawInteger(3), next() < 0.5, drawInteger(2)];
    const [start, years, low] = [Date.UTC(2024, 0, 1 + drawInteger(60)), drawInteger(12), drawInteger(50)];
    const [bid, cents] = [drawInteger(300), drawInteger(9000)];
    return {
      city,
      country: CITIES[city],
      degree,
      schoolYears: YEARS_BY_DEGREE[degree],
      ...Object.fromEntries(PLANS.map((name, index) => [name, Number(index === plan)])),
      payment: hasLoan ? "loan" : "cash",
      rate: hasLoan ? (100 + drawInteger(800)) / 100 : null,
      hasChildren,
      children: hasChildren * (1 + drawInteger(4)),
      daysSince: next() < 0.4 ? -1 : 20 + drawInteger(30),
      daysUntil: next() < 0.4 ? 9999 : drawInteger(300),
      start: new Date(start),
      end: next() < 0.2 ? null : new Date(start + drawInteger(2) * DAY + drawInteger(3) * 60_000),
      years,
      tenure: (100 * years + drawInteger(40)) / 100,
      low,
      high: low + 1 + drawInteger(2),
      bid: bid / 10,
      ask: (10 * bid + 1 + drawInteger(3)) / 100,
      amount: (cents + 2000 * label) / 100,
    };
  });
  return { X, y: y.map(([, label]) => label) };
}

const RULES = {
  "start <= end": ({ start, end }) => end === null || start <= end,
  "start is a day": ({ start }) => start % DAY === 0,
  "years <= tenure": ({ years, tenure }) => years <= tenure && Number.isInteger(years),
  "low < high": ({ low, high }) => low < high,
  "bid < ask": ({ bid, ask }) => bid < ask,
  "degree determines schoolYears": ({ degree, schoolYears }) => YEARS_BY_DEGREE[degree] === schoolYears,
  "children > 0 exactly where hasChildren": ({ hasChildren, children }) => children > 0 === (hasChildren === 1),
  "daysSince is -1 or regular": ({ daysSince }) => daysSince === -1 || daysSince >= 20,
  "daysUntil is 9999 or regular": ({ daysUntil }) => daysUntil === 9999 || daysUntil < 300,
};

const getCombination = (record) =>
  [
    ...["city", "country", "degree", ...PLANS, "payment", "hasChildren"].map((name) => record[name]),
    record.rate === null,
    record.end === null,
    record.daysSince === -1,
    record.daysUntil === 9999,
  ].join();

/** The names of the constraints that some row of `output` violates. In multi-label data, each label is a class. */
export function findViolations(input, output) {
  const listKeys = ({ X, y }) =>
    X.flatMap((record, row) => {
      const classes = Array.isArray(y[row]) ? y[row].map((value, label) => `${label}=${value}`) : [y[row]];
      return classes.map((label) => `${label} ${getCombination(record)}`);
    });
  const violations = Object.keys(RULES).filter((name) => !output.X.every(RULES[name]));
  return new Set(listKeys(output)).isSubsetOf(new Set(listKeys(input))) ? violations : [...violations, "combination"];
}

/** Writes `start` as a day, so that the two date columns differ in resolution. */
export function formatCsv({ X, y }) {
  const lines = X.map((record, row) =>
    [
      ...Object.values({ ...record, start: record.start.toISOString().slice(0, 10), end: record.end?.toISOString() }),
      y[row],
    ].join(),
  );
  return [[...Object.keys(X[0]), "label"].join(), ...lines, ""].join("\n");
}
