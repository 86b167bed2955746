// Linear models on dense and sparse rows.
export { addCalibrationLoss, useEvidence } from "./calibration";
export { addDensities, addMoments, tallyRows } from "./bayes";
export { beginPass, descend, passGain, passGap } from "./dual";
export { evaluateHinge } from "./hinge";
export { evaluate, useLabels } from "./logistic";
export { scoreRows, useRows } from "./rows";
export { factorHessian, solveDiagonal, solveFactored } from "./precondition";
export { addScaled, dot, lowest } from "./vector";
