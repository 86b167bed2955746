"""gensim's jobs, in the form of jobs.py."""

from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors, Word2Vec
from scipy.sparse import csr_matrix

FOLDS = 4


def pooled(sentences, words, vectors):
    row_of = {word: row for row, word in enumerate(words)}
    rows = [[row_of[word] for word in sentence if word in row_of] for sentence in sentences]
    shares = [1 / len(known) for known in rows for _ in known]
    starts = np.cumsum([0, *map(len, rows)])
    return csr_matrix((shares, [row for known in rows for row in known], starts), shape=(len(rows), len(words))) @ vectors


def balanced_accuracy(X, y):
    """Of a cross-validated ridge classifier with balanced class weights."""
    X = np.c_[(X - X.mean(0)) / X.std(0), np.ones(len(X))]
    counts = np.bincount(y)
    weighted = X * (counts.mean() / counts[y])[:, None]
    predicted = np.empty_like(y)
    for fold in range(FOLDS):
        test = np.arange(len(y)) % FOLDS == fold
        gram = weighted[~test].T @ X[~test] + np.eye(X.shape[1])
        predicted[test] = (X[test] @ np.linalg.solve(gram, weighted[~test].T @ np.eye(len(counts))[y[~test]])).argmax(1)
    return np.mean(np.bincount(y, predicted == y) / counts)


def word2vec(names, ids, starts, y, architecture, ours, path):
    sentences = [[names[word] for word in ids[start:end]] for start, end in zip(starts, starts[1:])]
    Path(path).write_text("".join(" ".join(sentence) + "\n" for sentence in sentences), encoding="utf-8")
    options = {"sg": int(architecture == "skip-gram"), "workers": 1}

    def summarize(model):
        both = [(model.wv.index_to_key, model.wv.vectors), (ours["words"], ours["vectors"])]
        return [len(model.wv), *(balanced_accuracy(pooled(sentences, *vectors), y) for vectors in both)]

    ways = {
        "sentences": lambda: Word2Vec(sentences, **options),
        "corpus_file": lambda: Word2Vec(corpus_file=path, **options),
    }
    return ways, summarize


def read_vectors(path, binary):
    ways = {"gensim": lambda: KeyedVectors.load_word2vec_format(path, binary=binary, no_header=not binary)}
    return ways, lambda loaded: loaded.vectors.sum(1, dtype=np.float64)
