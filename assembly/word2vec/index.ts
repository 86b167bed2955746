// word2vec with negative sampling (Mikolov et al. 2013, "Distributed representations of words and phrases").
export { useOutputs } from "./predict";
export { subsample, trainCbow, trainSkipGram, useEpoch, useInputs } from "./train";
