export { writeRows } from "./rows";
export { setPowerTable } from "./shortest";
