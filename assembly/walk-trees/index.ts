// Sends rows down trees, and adds up the votes of the leaves that they reach, tree by tree.
export { useTrees } from "./trees";
export { hasMissing, voteDense, voteSparse } from "./lanes";
export { voteInCrowds } from "./crowds";
