import { offer } from "../shared/nearest";
import { squaredDistance } from "./state";

/**
 * Measures every pair of the first `points` rows and the `queries` rows that follow them.
 *
 *   distances, rows  f64 and i32[queries][k]
 */
export function measureAll(distances: usize, rows: usize, k: i32, points: i32, queries: i32): void {
  for (let query = points; query < points + queries; query++, distances += <usize>k * 8, rows += <usize>k * 4) {
    for (let point = 0; point < points; point++)
      inline.always(offer(distances, rows, k, inline.always(squaredDistance(query, point)), point));
  }
}
