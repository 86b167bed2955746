// The LZ4 frame format. pyarrow's blocks refer to earlier blocks, so a decoder of single blocks cannot read them.
import { toView } from "../binary.ts";

const FRAME_MAGIC = 0x184d2204;

/** Checksums are skipped. The caller bounds `outputLength` and checks the result's length. */
export function decompressLz4Frame(input: Uint8Array, outputLength: number): Uint8Array {
  const view = toView(input);
  if (view.getUint32(0, true) !== FRAME_MAGIC) throw new Error("an LZ4 frame has no magic number");
  const hasContentSize = input[4] & 8;
  const hasBlockChecksums = input[4] & 16;
  const output = new Uint8Array(outputLength);
  let source = hasContentSize ? 15 : 7;
  let target = 0;
  for (let header; (header = view.getInt32(source, true)) !== 0; source += hasBlockChecksums ? 4 : 0) {
    const end = (source += 4) + (header & 0x7fffffff);
    while (source < end) {
      // A negative header marks an uncompressed block, which is one run of literals.
      const token = header < 0 ? 0 : input[source++];
      let length = header < 0 ? end - source : token >> 4;
      if (token >> 4 === 15) for (let byte = 255; byte === 255;) length += byte = view.getUint8(source++);
      if (source + length > Math.min(end, input.length) || target + length > outputLength)
        throw new Error("an LZ4 literal is out of bounds");
      if (length > 32) output.set(input.subarray(source, (source += length)), (target += length) - length);
      else while (length-- > 0) output[target++] = input[source++];
      if (source === end) break;

      let match = target - (input[source++] | (input[source++] << 8));
      length = (token & 15) + 4;
      if (length === 19) for (let byte = 255; byte === 255;) length += byte = view.getUint8(source++);
      if (match < 0 || match === target || target + length > outputLength)
        throw new Error("an LZ4 match is out of bounds");
      while (length-- > 0) output[target++] = output[match++];
    }
  }
  return output.subarray(0, target);
}
