"""Jobs that are judged by their result, not their time. Each does its work at once, and offers only to hand it over."""

import numpy as np
from classifier_jobs import PEERS, make, scores
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_union
from xgboost import XGBClassifier

PEERS["friedman"] = GradientBoostingClassifier


def done(result):
    return {"result": lambda: result}, list


def average_precisions(name, settings, X, y, folds):
    def score(train, test):
        try:
            return average_precision_score(y[test], scores(make(name, settings).fit(X[train], y[train]), X[test]))
        except ValueError:
            # RUSBoostClassifier gives up if its first tree is no better than chance, and scores as guessing does.
            return y[test].mean()

    return done([score(fold["train"], fold["test"]) for fold in folds])


def for_tables():
    linear = [LogisticRegression(C=C, class_weight=weight, max_iter=1000) for C in [0.1, 1, 10] for weight in [None, "balanced"]]
    boosted = [XGBClassifier(n_estimators=300, learning_rate=0.05, max_depth=depth, subsample=0.8, colsample_bytree=0.8, n_jobs=1) for depth in [3, 6]]
    return [*linear, *boosted, XGBClassifier(n_jobs=1), RandomForestClassifier(random_state=0)]


def for_texts(classes):
    solver = "liblinear" if classes == 2 else "newton-cg"
    return [LogisticRegression(C=C, class_weight="balanced", solver=solver) for C in [1, 10, 100]]


def tuned(y, probabilities):
    """The factors on the classes' probabilities that give the best macro-F1: a threshold, or a power of the class shares."""
    if probabilities.shape[1] == 2:
        tried = [np.array([cut, 1 - cut]) for cut in np.linspace(0.02, 0.98, 49)]
    else:
        tried = [np.bincount(y) ** -power for power in np.linspace(-0.5, 1, 7)]
    return max(((f1_score(y, (probabilities * factors).argmax(axis=1), average="macro"), factors) for factors in tried), key=lambda pair: pair[0])


def out_of_fold(model, X, y):
    probabilities = np.zeros((len(y), y.max() + 1))
    for train, test in StratifiedKFold(3, shuffle=True, random_state=0).split(X, y):
        probabilities[test] = model.fit(X[train], y[train]).predict_proba(X[test])
    return probabilities


def expert(train, y, test):
    """Picks a model and its threshold by cross-validated macro-F1, and predicts the test rows."""
    is_text = isinstance(train, list)
    if is_text:
        words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, min_df=2)
        features = make_union(words, TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True, min_df=2))
        train, test = features.fit_transform(train), features.transform(test)
    models = for_texts(y.max() + 1) if is_text else for_tables()
    (_, factors), best = max(((tuned(y, out_of_fold(model, train, y)), model) for model in models), key=lambda pair: pair[0][0])
    return done((best.fit(train, y).predict_proba(test) * factors).argmax(axis=1))
