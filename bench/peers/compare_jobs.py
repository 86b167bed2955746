"""The default grid of `rarefit compare`, written with care: each fold's TF-IDF and samples are made once for both models."""

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from joblib import Parallel, delayed
from sklearn import metrics
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, TunedThresholdClassifierCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.utils.class_weight import compute_sample_weight

MODELS = [lambda: LogisticRegression(solver="liblinear"), MultinomialNB]
SAMPLERS = [RandomOverSampler, RandomUnderSampler, SMOTE]


def fitted_models(X, y):
    for make in MODELS:
        yield make().fit(X, y)
        yield make().fit(X, y, sample_weight=compute_sample_weight("balanced", y))
        yield TunedThresholdClassifierCV(make(), scoring="f1_macro", cv=3).fit(X, y)
    for sampler in SAMPLERS:
        resampled = sampler(random_state=0).fit_resample(X, y)
        yield from (make().fit(*resampled) for make in MODELS)


def scorecard(model, X, y):
    said, probabilities = model.predict(X), model.predict_proba(X)[:, 1]
    of_decisions = [metrics.balanced_accuracy_score, metrics.precision_score, metrics.recall_score]
    of_scores = [metrics.average_precision_score, metrics.brier_score_loss]
    return [metrics.f1_score(y, said, average="macro"), *(metric(y, said) for metric in of_decisions), *(metric(y, probabilities) for metric in of_scores)]


def score_fold(texts, y, train, test):
    vectorizer = TfidfVectorizer()
    X, tested = vectorizer.fit_transform(texts[train]), vectorizer.transform(texts[test])
    return [scorecard(model, tested, y[test]) for model in fitted_models(X, y[train])]


def compare_file(path, label, text):
    def call():
        table = pd.read_csv(path)
        texts, y = table[text], table[label].to_numpy()
        folds = StratifiedKFold(5, shuffle=True, random_state=0).split(texts, y)
        return np.mean(Parallel()(delayed(score_fold)(texts, y, *fold) for fold in folds), axis=0)

    return {"scikit-learn and imbalanced-learn": call}, lambda results: [len(results), results[:, 0].max()]
