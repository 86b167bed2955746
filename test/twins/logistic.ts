/** Probabilities, loss and gradient of a fitted logistic model, written out plainly. */
export function slowLogistic({ coefficients: { rows: outputs, cols, data }, intercepts }, rows, y, C) {
  const gradient = Array.from(data, (value) => value / C);
  let loss = data.reduce((total, value) => total + (value * value) / (2 * C), 0);
  const probabilities = rows.flatMap((row, index) => {
    const scores = Array.from(intercepts, (intercept, output) =>
      row.reduce((total, value, col) => total + value * data[output * cols + col], intercept),
    );
    const odds = (outputs === 1 ? [0, ...scores] : scores).map((score) => Math.exp(score));
    const shares = odds.map((each) => each / odds.reduce((total, value) => total + value));
    loss -= Math.log(shares[y[index]]);
    for (let output = 0; output < outputs; output++) {
      const label = outputs === 1 ? 1 : output;
      for (let col = 0; col < cols; col++)
        gradient[output * cols + col] += (shares[label] - Number(y[index] === label)) * row[col];
    }
    return shares;
  });
  return { probabilities, loss, gradient };
}
