// All that the page can ask of the library.
import { expose } from "comlink";
import * as benchmark from "./benchmark.ts";
import * as contest from "./contest.ts";
import { inspect, outline } from "./data.ts";
import { findLabelColumns } from "./label-columns.ts";
import * as labelling from "./labelling.ts";
import { openModelFile, predictFile, predictRow, saveModelFile, testModel } from "./models.ts";
import * as rebalance from "./rebalance.ts";
import { connect } from "./run.ts";

const engine = {
  connect,
  outline,
  inspect,
  ...rebalance,
  ...contest,
  openModelFile,
  saveModelFile,
  predictRow,
  predictFile,
  testModel,
  findLabelColumns,
  ...labelling,
  ...benchmark,
};

export type Engine = typeof engine;

expose(engine);
