// An embedding and both directions of an LSTM, with their gradients and Adam, in 32-bit floats.
export { adam, adamRows, gatherRows } from "./adam";
export { multiply, multiplyTransposed, pack, packTransposed, SUMMED_ROWS } from "./multiply";
export { runBackward, runForward, useBatch, useDirection } from "./recurrence";
