// Exact nearest neighbours of dense rows: pairs are screened as 16-bit sketches, and survivors measured in f64.
export { sortNearest } from "../shared/nearest";
export { BLOCK, screenPoints, screenQueries } from "./blocks";
export { CANDIDATE_BYTES, deferMeasuring, measureDeferred, useResults } from "./candidates";
export { measureAll } from "./direct";
export { sketchRows } from "./sketch";
export { squaredDistance, useRows, useSketches } from "./state";
export { LEAF, searchTree, SPLIT_BYTES, splitNodes, useTree } from "./tree";
