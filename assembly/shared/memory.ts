// Typed access to arrays given as bare pointers. The optimiser inlines all of these.

export function at<T>(array: usize, index: i32): usize {
  return array + <usize>index * sizeof<T>();
}

export function get<T>(array: usize, index: i32): T {
  return load<T>(array + <usize>index * sizeof<T>());
}

export function set<T>(array: usize, index: i32, value: T): void {
  store<T>(array + <usize>index * sizeof<T>(), value);
}

export function add<T extends number>(array: usize, index: i32, value: T): void {
  const address = array + <usize>index * sizeof<T>();
  store<T>(address, load<T>(address) + value);
}

export function sumLanes(vector: v128): f64 {
  return f64x2.extract_lane(vector, 0) + f64x2.extract_lane(vector, 1);
}
