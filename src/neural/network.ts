// The tfjs model: the fused layer, dropout and a dense layer.
import type * as tf from "@tensorflow/tfjs";
import type { Block } from "../wasm/heap.ts";
import type { Batch, Mixture } from "./batch.ts";
import type { FusedLstm, WordGradient } from "./fused-lstm.ts";
import type { Tf } from "./tfjs.ts";

/** What a training step hands to the layers besides the ids. */
interface Step {
  readonly mixture?: Mixture;
  /** A factor for each of the LSTM's outputs. tfjs's own dropout repeats one mask once it is seeded. */
  readonly mask?: Float32Array;
  readonly onBackward: (byWord: WordGradient | undefined) => void;
}

export interface Network {
  /**
   * Adds the gradient of a batch's loss to the optimiser's, and returns that of its words. `slopesOf` gets the logits,
   * and returns the loss's gradient by them.
   */
  readonly differentiate: (
    batch: Batch,
    mask: Float32Array | undefined,
    slopesOf: (logits: Float32Array) => Float32Array,
  ) => WordGradient | undefined;
  readonly dispose: () => void;
}

/** Its functions, and this one, must run on the WebAssembly backend. */
export function buildNetwork(
  library: Tf,
  lstm: FusedLstm,
  classes: number,
  gradient: Block<Float32Array>,
  trainsWords: boolean,
): Network {
  const features = 2 * lstm.units;
  const { Layer } = library.layers;
  let step: Step;

  class FusedBiLstm extends Layer {
    static readonly className = "FusedBiLstm";
    /** The real weights stay in the kernel. This one stands in for them, so that tfjs asks for the layer's gradient. */
    readonly standIn = this.addWeight("standIn", [], "float32", library.initializers.zeros());

    override computeOutputShape(shape: tf.Shape): tf.Shape {
      return [shape[0], features];
    }

    override call([ids]: tf.Tensor[]): tf.Tensor {
      const [rows, steps] = ids.shape;
      const batch = { rows, steps, ids: ids.dataSync<"int32">(), mixture: step.mixture };
      return library.customGrad(() => {
        const { output, backward } = lstm.forward(batch, true);
        const gradFunc = (byOutput: tf.Tensor) => {
          step.onBackward(backward(byOutput.dataSync<"float32">(), gradient, trainsWords));
          return library.scalar(0);
        };
        return { value: library.tensor(output, [rows, features]), gradFunc };
      })(this.standIn.read());
    }
  }

  class Dropout extends Layer {
    static readonly className = "MaskedDropout";

    override call([values]: tf.Tensor[]): tf.Tensor {
      if (!step.mask) return library.clone(values);
      return library.mul(values, library.tensor(step.mask, values.shape));
    }
  }

  /** The backend multiplies by a transposed matrix, as the stock layer's gradient asks it to, twenty times slower. */
  const affine = library.customGrad((...inputs) => {
    const [a, b, bias, save] = inputs as [tf.Tensor, tf.Tensor, tf.Tensor, tf.GradSaveFunc];
    save([a, b]);
    const gradFunc = (slopes: tf.Tensor, [values, kernel]: tf.Tensor[]) => [
      library.matMul(slopes, library.transpose(kernel)),
      library.matMul(library.transpose(values), slopes),
      library.sum(slopes, 0),
    ];
    return { value: library.fused.matMul({ a, b, bias }), gradFunc };
  });

  class Dense extends Layer {
    static readonly className = "Affine";
    readonly kernel = this.addWeight("kernel", [features, classes], "float32", library.initializers.zeros());
    readonly bias = this.addWeight("bias", [classes], "float32", library.initializers.zeros());

    override computeOutputShape(shape: tf.Shape): tf.Shape {
      return [shape[0], classes];
    }

    override call([values]: tf.Tensor[]): tf.Tensor {
      return affine(values, this.kernel.read(), this.bias.read());
    }
  }

  const model = library.sequential({
    name: "biLstm",
    layers: [
      new FusedBiLstm({ name: "fused", inputShape: [null], dtype: "int32" }),
      new Dropout({ name: "dropout" }),
      new Dense({ name: "output" }),
    ],
  });
  const variables = model.trainableWeights.map((weight) => weight.read() as tf.Variable);
  const [, kernel, bias] = variables;
  const kernelSize = features * classes;

  return {
    differentiate({ rows, steps, ids, mixture }, mask, slopesOf) {
      let byWord: WordGradient | undefined;
      step = { mixture, mask, onBackward: (found) => (byWord = found) };
      const output = lstm.values.view().subarray(lstm.layout.output);
      kernel.assign(library.tensor(output.subarray(0, kernelSize), kernel.shape));
      bias.assign(library.tensor(output.subarray(kernelSize, kernelSize + classes)));

      const loss = library.customGrad((logits) => {
        const slopes = slopesOf((logits as tf.Tensor).dataSync<"float32">());
        return { value: library.scalar(0), gradFunc: () => library.tensor(slopes, [rows, classes]) };
      });
      const input = library.tensor(ids, [rows, steps], "int32");
      const { grads } = library.engine().gradients(() => loss(model.apply(input) as tf.Tensor), variables);
      gradient.view().set(grads[1].dataSync(), lstm.layout.output);
      gradient.view().set(grads[2].dataSync(), lstm.layout.output + kernelSize);
      return byWord;
    },
    dispose: () => void model.dispose(),
  };
}

/** A batch's logits, with nothing kept for a gradient and no model to build. */
export function logitsOf(library: Tf, lstm: FusedLstm, classes: number, batch: Batch): Float32Array {
  const features = 2 * lstm.units;
  const a = library.tensor(
    lstm.instance.heap.temporarily(() => lstm.forward(batch, false).output),
    [batch.rows, features],
  );
  const output = lstm.values.view().subarray(lstm.layout.output);
  const b = library.tensor(output.subarray(0, features * classes), [features, classes]);
  const bias = library.tensor(output.subarray(features * classes, (features + 1) * classes));
  return library.fused.matMul({ a, b, bias }).dataSync<"float32">();
}
