"""A grid search over a pipeline, with and without a cache of fitted stages. It is summed up by its candidates' scores."""

from tempfile import TemporaryDirectory

from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV


def grid_search(texts, y, folds, C, k):
    cv = [(fold["train"], fold["test"]) for fold in folds]

    def search(memory=None):
        steps = make_pipeline(TfidfVectorizer(), SMOTE(random_state=0), LogisticRegression(max_iter=1000), memory=memory)
        return GridSearchCV(steps, {"logisticregression__C": C, "smote__k_neighbors": k}, scoring="f1_macro", cv=cv).fit(texts, y)

    def cached():
        with TemporaryDirectory() as folder:
            return search(folder)

    return {"GridSearchCV": search, "GridSearchCV, memory=": cached}, lambda found: found.cv_results_["mean_test_score"]
