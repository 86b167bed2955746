"""Active learning with modAL. Sessions are summed up by the rows that they asked about."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.utils import check_X_y

import modAL.models.learners
from modAL.batch import uncertainty_batch_sampling
from modAL.disagreement import consensus_entropy_sampling, max_disagreement_sampling, vote_entropy_sampling
from modAL.models import ActiveLearner, Committee
from modAL.uncertainty import classifier_margin, entropy_sampling, margin_sampling, uncertainty_sampling

# scikit-learn has renamed this argument since modAL's last release.
modAL.models.learners.check_X_y = lambda *data, force_all_finite, **options: check_X_y(*data, ensure_all_finite=force_all_finite, **options)

ALONE = {"least confidence": uncertainty_sampling, "margin": margin_sampling, "entropy": entropy_sampling, "ranked batch": uncertainty_batch_sampling}
TOGETHER = {"vote entropy": vote_entropy_sampling, "consensus entropy": consensus_entropy_sampling, "KL divergence": max_disagreement_sampling}
COMMITTEE = 5
# These take seconds for each batch from a whole pool, so they choose among the least certain rows.
SLOW, SHORTLIST = {"ranked batch", "vote entropy", "KL divergence"}, 200


def learner_of(X, y, rows, solver="liblinear", weights="balanced", **options):
    model = LogisticRegression(solver=solver.removesuffix(", warm start"), warm_start="," in solver, class_weight=weights, intercept_scaling=10, random_state=0)
    return ActiveLearner(model, X_training=X[rows], y_training=y[rows], **options)


def teach_and_query(X, y, known):
    """One answer and the next question of a session. Answered rows are masked, which is quicker than deleting them as modAL's manual does."""

    def way(solver):
        asked = list(known)

        def least_fresh_margin(learner, pool):
            margins = classifier_margin(learner, pool)
            margins[asked] = np.inf
            return margins.argmin(keepdims=True)

        learner = learner_of(X, y, known[:-1], solver, query_strategy=least_fresh_margin)

        def step():
            learner.teach(X[asked[-1:]], y[asked[-1:]])
            asked.extend(learner.query(X)[0])

        return step

    solvers = ["liblinear", "lbfgs", "lbfgs, warm start"]
    return {f"modAL, {solver}": way(solver) for solver in solvers}, lambda _: learner_of(X, y, known, "lbfgs").predict_proba(X)[:, 1]


def labelling_session(X, y, start, strategy, weights, answers, batch, seed):
    def committee_of(rows):
        # modAL's own bootstrap may lose the rare class, and then fails.
        classes = [rows[y[rows] == label] for label in np.unique(y)]
        samples = [np.concatenate([np.random.choice(own, len(own)) for own in classes]) for _ in range(COMMITTEE)]
        return Committee([learner_of(X, y, sample, weights=weights) for sample in samples], query_strategy=TOGETHER[strategy])

    def next_batch(rows):
        fresh = np.setdiff1d(np.arange(len(y)), rows)
        learner = learner_of(X, y, rows, weights=weights, query_strategy=ALONE.get(strategy, uncertainty_sampling))
        if strategy in SLOW:
            fresh = fresh[uncertainty_sampling(learner, X[fresh], n_instances=SHORTLIST)[0]]
        asker = learner if strategy in ALONE else committee_of(rows)
        return fresh[asker.query(X[fresh], n_instances=batch)[0]]

    def session(_):
        np.random.seed(seed)
        rows = start
        while len(rows) < answers:
            rows = np.concatenate([rows, next_batch(rows)])
        return rows[:answers]

    # Nothing is timed, so the session runs once, as the summary.
    return {"modAL": lambda: None}, session
