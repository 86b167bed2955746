"""Classifiers at rarefit's default settings. Each is summed up by its average precision on the test rows."""

import os
import re

from imblearn.ensemble import BalancedBaggingClassifier, BalancedRandomForestClassifier, EasyEnsembleClassifier, RUSBoostClassifier
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from sklearn.metrics import average_precision_score
from sklearn.naive_bayes import ComplementNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

PEERS = {
    "xgboost": lambda **settings: XGBClassifier(tree_method="hist", **{"learning_rate": 0.1, **settings}),
    "gaussian": GaussianNB,
    "multinomial": MultinomialNB,
    "complement": ComplementNB,
    "svm": LinearSVC,
    "neighbors": KNeighborsClassifier,
    "tree": DecisionTreeClassifier,
    "forest": RandomForestClassifier,
    "balanced forest": BalancedRandomForestClassifier,
    "adaboost": AdaBoostClassifier,
    "rusboost": RUSBoostClassifier,
    "bagging": BaggingClassifier,
    "balanced bagging": BalancedBaggingClassifier,
    "easy ensemble": EasyEnsembleClassifier,
}

last_fitted = {}


def make(name, settings):
    model = PEERS[name](**{re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", key): value for key, value in settings.items()})
    wanted = {"random_state": 0, "n_jobs": len(os.sched_getaffinity(0))}
    return model.set_params(**{key: value for key, value in wanted.items() if key in model.get_params(deep=False)})


def scores(model, X):
    return model.predict_proba(X)[:, 1] if hasattr(model, "predict_proba") else model.decision_function(X)


def fit(name, settings, train):
    last_fitted.clear()
    last_fitted[name, train["X"].shape] = model = make(name, settings).fit(train["X"], train["y"])
    return model


def classifier_fit(name, settings, train, test):
    way = type(make(name, settings)).__name__
    return {way: lambda: fit(name, settings, train)}, lambda model: [average_precision_score(test["y"], scores(model, test["X"]))]


def classifier_predict(name, settings, train, test):
    key = name, train["X"].shape
    model = last_fitted[key] if key in last_fitted else fit(name, settings, train)
    return {type(model).__name__: lambda: scores(model, test["X"])}, lambda found: [average_precision_score(test["y"], found)]
