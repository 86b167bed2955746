// The squared hinge loss of two classes, over 8. So scaled, a row inside the margin curves it as much as a row with
// probability 1/2 curves the logistic loss, and the same preconditioners serve.
import { add, get, set } from "../shared/memory";
import { probabilities, signOf, weights } from "./logistic";
import { addRow, dotRow } from "./rows";

/** As `evaluate`. */
export function evaluateHinge(gradient: usize, curvatures: usize, model: usize, loss: f64, start: i32, end: i32): f64 {
  for (let row = start; row < end; row++) {
    const shortfall = 1 - signOf(row) * inline.always(dotRow(model, row));
    set<f64>(probabilities, row, shortfall > 0 ? 0.5 : 0);
    if (shortfall <= 0) continue;
    const curvature = get<f64>(weights, row) / 4;
    add<f64>(curvatures, 0, curvature);
    loss += (curvature * shortfall * shortfall) / 2;
    inline.always(addRow(gradient, row, -signOf(row) * curvature * shortfall));
  }
  return loss;
}
