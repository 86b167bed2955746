import type * as tf from "@tensorflow/tfjs";
import type { Tf } from "./tfjs.ts";
import type { NetworkWeights } from "./weights.ts";

export function createStockModel(
  library: Tf,
  { units, embeddings, directions, output }: NetworkWeights,
): tf.Sequential {
  const classes = output.length / (2 * units + 1);
  const blank = { kernelInitializer: "zeros", recurrentInitializer: "zeros" };
  const model = library.sequential({
    layers: [
      library.layers.embedding({
        inputDim: embeddings.rows,
        outputDim: embeddings.cols,
        maskZero: true,
        inputShape: [null],
      }),
      library.layers.bidirectional({
        layer: library.layers.lstm({ units, recurrentActivation: "sigmoid", ...blank }),
        mergeMode: "concat",
      }),
      library.layers.dense({ units: classes, activation: "softmax" }),
    ],
  });
  const values = [
    embeddings.data,
    ...directions.flatMap(({ kernel, recurrent, bias }) => [kernel, recurrent, bias]),
    output.subarray(0, -classes),
    output.subarray(-classes),
  ];
  library.tidy(() =>
    model.setWeights(model.weights.map(({ shape }, place) => library.tensor(values[place], shape as number[]))),
  );
  return model;
}
