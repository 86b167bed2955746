export { activeLearner } from "./active-learner.ts";
export type { AuditAdvice, StoppingAdvice } from "./advice.ts";
export type { ActiveLearner, AnsweredRows, LabellingCounts } from "./learner.ts";
export type { Answer, PickKind, Query } from "./ledger.ts";
export type { QueryStrategy } from "./names.ts";
export type { ActiveLearnerOptions } from "./options.ts";
export type { LearnerState } from "./state.ts";
export { type LearningCurve, simulate, type SimulateOptions, type Simulation } from "./simulate.ts";
