export { type ErrorCode, RarefitError } from "./data/errors.ts";
export type { Data, Input, MatrixInput, Records, TableInput, Texts } from "./data/input.ts";
export type { Label, Labels } from "./data/labels.ts";
export type { Dense, Matrix, Sparse } from "./data/matrix.ts";
export type { Column, ColumnKind, Table } from "./data/table.ts";
export type { ArrowTable } from "./preprocess/arrow-table.ts";
export { toDense, toRecords, toRows, toSparse, toTable } from "./preprocess/convert.ts";

export type { Calibration, Scores } from "./step/calibration.ts";
export { type Classifier, defineClassifier, type Model } from "./step/classifier.ts";
export { decide, type Decision } from "./step/decision.ts";
export type { Note, Progress, Run } from "./step/job.ts";
export * as option from "./step/option.ts";
export { type Origin, OriginKind, type Plan } from "./step/rows/plan.ts";
export { defineSampler, type Resampled, type Sampler } from "./step/sampler.ts";
export type { Spec } from "./step/spec.ts";
export { defineTransformer, type Fitted, type Transformer } from "./step/transformer.ts";

export { nearestNeighbors, type NearestNeighborsOptions } from "./neighbors/nearest-neighbors.ts";
export type { Neighbors } from "./neighbors/results.ts";

export { adasyn } from "./resample/over/adasyn.ts";
export { borderlineSmote, type BorderlineSmoteOptions } from "./resample/over/borderline-smote.ts";
export type { SmoteOptions } from "./resample/over/interpolate.ts";
export { kMeansSmote, type KMeansSmoteOptions } from "./resample/over/k-means-smote.ts";
export { msmote } from "./resample/over/msmote.ts";
export { polynomFitSmote } from "./resample/over/polynom-fit-smote.ts";
export { proWSyn, type ProWSynOptions } from "./resample/over/pro-w-syn.ts";
export { type BootstrapOptions, randomOverSampler, smoothedBootstrap } from "./resample/over/random-over-sampler.ts";
export { smote } from "./resample/over/smote.ts";
export { svmSmote, type SvmSmoteOptions } from "./resample/over/svm-smote.ts";

export type { CleaningOptions } from "./resample/under/cleaning.ts";
export { clusterCentroids, type ClusterCentroidsOptions } from "./resample/under/cluster-centroids.ts";
export { condensedNearestNeighbor, type CondensingOptions, oneSidedSelection } from "./resample/under/condense.ts";
export {
  allKnn,
  editedNearestNeighbors,
  type EditingOptions,
  repeatedEditedNearestNeighbors,
} from "./resample/under/edited-nearest-neighbors.ts";
export { type ImbalanceOptions, makeImbalance } from "./resample/under/make-imbalance.ts";
export { nearMiss, type NearMissOptions } from "./resample/under/near-miss.ts";
export {
  type NeighborhoodCleaningOptions,
  neighborhoodCleaningRule,
} from "./resample/under/neighborhood-cleaning-rule.ts";
export { randomUnderSampler } from "./resample/under/random-under-sampler.ts";
export { tomekLinks } from "./resample/under/tomek-links.ts";
export { type InstanceHardnessOptions, instanceHardnessThreshold } from "./validate/instance-hardness-threshold.ts";

export { balancedBatches, type Batch, type BatchOptions } from "./resample/batches.ts";
export { chain } from "./resample/combine/chain.ts";
export {
  equalize,
  type EqualizeOptions,
  smoteUnderSampler,
  type SmoteUnderSamplerOptions,
} from "./resample/combine/resize.ts";
export { smoteEnn, type SmoteEnnOptions, smoteTomek } from "./resample/combine/smote-and-clean.ts";
export type { SamplingOptions, Strategy } from "./resample/strategy.ts";

export * from "./augment/index.ts";
export { cleanText } from "./preprocess/clean/clean-text.ts";
export type { CleanTextOptions } from "./preprocess/clean/options.ts";

export { encodeTable, type EncodeTableOptions } from "./preprocess/encode-table.ts";
export { joinTexts } from "./preprocess/join-texts.ts";
export { randomFourierFeatures, type RandomFourierFeaturesOptions } from "./preprocess/random-fourier-features.ts";
export { standardize, type StandardizeOptions } from "./preprocess/standardize.ts";
export type { CountOptions, TfidfOptions } from "./text/options.ts";
export { countVectorizer, tfidf } from "./text/vectorizers.ts";

export { type NearWord, nearestWords, type NearestWordsOptions } from "./vectors/nearest-words.ts";
export { pooledVectors, type PooledVectorsOptions } from "./vectors/pooled-vectors.ts";
export { readWordVectors, type ReadWordVectorsOptions } from "./vectors/read/read-word-vectors.ts";
export type { ByteSource } from "./vectors/read/source.ts";
export type { WordVectors } from "./vectors/word-vectors.ts";
export { word2vec, type Word2vecOptions } from "./vectors/word2vec.ts";

export { naiveBayes, type NaiveBayesOptions } from "./classify/bayes/naive-bayes.ts";
export { kNeighborsClassifier, type KNeighborsOptions } from "./classify/k-neighbors.ts";
export { linearSvm, type LinearSvmOptions } from "./classify/linear-svm.ts";
export { logisticRegression, type LogisticRegressionOptions } from "./classify/logistic-regression.ts";

export { adaBoost, type AdaBoostOptions, rusBoost, type RusBoostOptions } from "./ensemble/ada-boost.ts";
export { bagging, balancedBagging, type BalancedBaggingOptions, easyEnsemble } from "./ensemble/bagging.ts";
export type { BaggedModel, BaggingOptions } from "./ensemble/members.ts";
export {
  balancedRandomForest,
  type BalancedRandomForestOptions,
  decisionTree,
  type DecisionTreeOptions,
  randomForest,
  type RandomForestOptions,
} from "./ensemble/forests.ts";
export { gradientBoosting } from "./ensemble/gradient-boosting.ts";
export type { GradientBoostingOptions } from "./ensemble/gradient-boosting-options.ts";
export { featureImportances, type Importance } from "./ensemble/importances.ts";
export { smoteBoost, type SmoteBoostOptions } from "./ensemble/smote-boost.ts";

export { type Average, f1, fBeta, indexBalancedAccuracy, precision, recall, specificity } from "./metrics/by-class.ts";
export { type ConfusionMatrix, confusionMatrix } from "./metrics/confusion.ts";
export { accuracy, balancedAccuracy, cohenKappa, geometricMean, matthewsCorrelation } from "./metrics/overall.ts";
export { brierScore, logLoss } from "./metrics/probability.ts";
export { averagePrecision, precisionRecallCurve, rocAuc, rocCurve } from "./metrics/ranking.ts";
export { type ClassificationReport, classificationReport } from "./metrics/report.ts";

export { type Fold, type Folds, groupKFold, type Split, stratifiedKFold, trainTestSplit } from "./split/splits.ts";
export { crossValidate, type CrossValidateOptions, type CrossValidation } from "./validate/cross-validate.ts";
export { calibrated, type CalibratedOptions } from "./validate/calibrated.ts";
export type { Goal } from "./validate/goal.ts";
export { type Tuned, tuneDecision, type TuneDecisionOptions } from "./validate/tune-decision.ts";
export { tunedThreshold, type TunedThresholdOptions } from "./validate/tuned-threshold.ts";
export type { Metrics } from "./validate/evaluate.ts";
export { type Candidate, gridSearch, type GridSearchModel } from "./validate/grid-search.ts";
export type { GridSearchOptions } from "./validate/score-candidates.ts";
export { pipeline, type PipelineOptions } from "./validate/pipeline.ts";

export * from "./active/index.ts";
export * from "./estimate/index.ts";

export type { MultiLabels } from "./multilabel/label-sets.ts";
export { mlSmote, type MlSmoteOptions, multiLabelOverSampler } from "./multilabel/over-samplers.ts";
export type { PerLabelModel } from "./multilabel/per-label-model.ts";
export type { MultiLabelSampler } from "./multilabel/sampler.ts";
export {
  multiLabelKFold,
  type MultiLabelKFoldOptions,
  type MultiLabelSplitOptions,
  multiLabelTrainTestSplit,
} from "./multilabel/splits.ts";
export type { MultiLabelOptions, MultiLabelStrategy } from "./multilabel/targets.ts";
export { multiLabelUnderSampler } from "./multilabel/under-sampler.ts";
export { perLabel, type PerLabelClassifier } from "./validate/per-label.ts";
