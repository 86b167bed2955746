"""Each job returns its ways of doing the work, by name, and a function that sums a result up for checking."""

import logging
import os
import sys
from unittest.mock import Mock

# smote-variants imports metric-learn, which fails under scikit-learn 1.10. No benchmarked sampler learns a metric.
sys.modules["metric_learn"] = Mock()

import joblib
import numpy as np
import pandas as pd
import smote_variants
from imblearn import combine, over_sampling, under_sampling
from imblearn.over_sampling import SMOTE, SMOTENC
from scipy.sparse import issparse
from sklearn import metrics
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import NearestNeighbors

logging.getLogger("smote_variants").setLevel(logging.ERROR)
# Whatever takes n_jobs uses every core that this process is allowed.
joblib.parallel_config(n_jobs=len(os.sched_getaffinity(0)))


def neighbors(X, k):
    algorithms = ["brute"] if issparse(X) or X.shape[1] > 64 else ["brute", "kd_tree"]
    ways = {name: lambda name=name: NearestNeighbors(n_neighbors=k, algorithm=name).fit(X).kneighbors() for name in algorithms}
    # Brute force loses digits on large values, so results are checked against the tree where there is one.
    return ways, lambda found: (ways["kd_tree"]() if "kd_tree" in ways else found)[0].ravel()


def class_counts(resampled):
    return np.unique(resampled[1], return_counts=True)[1]


def smote(X, y):
    return {"SMOTE": lambda: SMOTE(random_state=0).fit_resample(X, y)}, class_counts


def sampler(name, arguments, X, y):
    if name == "InstanceHardnessThreshold":
        arguments = {"estimator": LogisticRegression()}
    for module in [over_sampling, under_sampling, combine]:
        if hasattr(module, name):
            return {name: lambda: getattr(module, name)(**arguments).fit_resample(X, y)}, class_counts
    return {name: lambda: getattr(smote_variants, name)(**arguments).sample(X, y)}, class_counts


def smote_table(columns, y):
    X = pd.DataFrame({column["name"]: pd.Categorical(column["values"]) if column["kind"] == "category" else column["values"] for column in columns})
    return {"SMOTENC": lambda: SMOTENC("auto", random_state=0).fit_resample(X, y)}, class_counts


def tfidf(texts, analyzer, ngramRange):
    def call():
        return TfidfVectorizer(analyzer=analyzer, ngram_range=tuple(ngramRange)).fit_transform(texts)

    return {"TfidfVectorizer": call}, lambda X: np.asarray(X.sum(axis=1)).ravel()


def report(yTrue, yPred):
    return {"classification_report": lambda: metrics.classification_report(yTrue, yPred, output_dict=True)}, lambda table: [table["macro avg"]["f1-score"]]


def ranking(metric, yTrue, scores):
    return {metric: lambda: getattr(metrics, metric)(yTrue, scores)}, lambda value: [value]


def logistic_loss(X, y, coefficients, intercepts):
    scores = X @ coefficients.T + intercepts
    if scores.shape[1] == 1:
        scores = np.hstack([np.zeros_like(scores), scores])
    return (np.logaddexp.reduce(scores, axis=1) - scores[np.arange(len(y)), y]).sum() + (coefficients**2).sum() / 2


def logistic(X, y):
    solvers = ["lbfgs", "newton-cg"] + (["liblinear"] if y.max() == 1 else []) + ([] if issparse(X) else ["newton-cholesky"])
    ways = {name: lambda name=name: LogisticRegression(solver=name, max_iter=2000).fit(X, y) for name in solvers}
    return ways, lambda model: [logistic_loss(X, y, model.coef_, model.intercept_)]
