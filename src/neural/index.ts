export { biLstm, type BiLstmState } from "./bi-lstm.ts";
export type { BiLstmOptions } from "./options.ts";
export { toLayersModel, toTokenIds } from "./stock.ts";
export type { EpochRecord } from "./train.ts";
