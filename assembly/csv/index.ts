export { copyCells, groupCells } from "./groups";
export { readNumbers } from "./numbers";
export { countByte, flagRows, getSignature, splitRows } from "./rows";
export { setSyntax, setText } from "./text";
