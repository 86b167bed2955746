import { expect } from "vitest";
import { RarefitError } from "../../src/index.ts";

export function expectClose(actual, expected, tolerance = 1e-12) {
  expect(actual.length).toBe(expected.length);
  const index = Array.from(expected).findIndex(
    (value, place) => !(Math.abs(actual[place] - value) <= tolerance * Math.max(1, Math.abs(value))),
  );
  expect(index < 0 ? "all close" : `at ${index}: ${actual[index]} is not ${expected[index]}`).toBe("all close");
}

export async function expectError(call, code, message) {
  const error = await (async () => call())().then(
    () => "no error",
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(RarefitError);
  expect(error.message).toMatch(message);
  expect(error.code).toBe(code);
}
