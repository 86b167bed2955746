"""What a user would write with Polars in place of `rarefit resample` and `rarefit predict`. Each imports only what it needs.

generate KIND ROW_COUNT PATH...   writes the same rows to each path
train PATH MODEL
resample PATH OUTPUT              prints the row count of each class
predict PATH OUTPUT MODEL         prints the row count of each prediction
"""

import pickle
import sys
from pathlib import Path

import polars as pl

RARE_FRACTION = 0.01


def read(path):
    suffix = Path(path).suffix
    if suffix in (".arff", ".dat"):
        lines = Path(path).read_text().partition("@data")[0].splitlines()
        names = [line.split()[1] for line in lines if line.startswith("@attribute")]
        return pl.read_csv(path, has_header=False, comment_prefix="@", new_columns=names)
    if suffix == ".libsvm":
        from sklearn.datasets import load_svmlight_file

        X, y = load_svmlight_file(path)
        return pl.DataFrame(X.toarray()).with_columns(label=y.astype(int))
    if suffix == ".tsv":
        return pl.read_csv(path, separator="\t")
    readers = {".csv": pl.read_csv, ".json": pl.read_json, ".jsonl": pl.read_ndjson, ".parquet": pl.read_parquet}
    return (readers | {".arrow": pl.read_ipc, ".xlsx": pl.read_excel})[suffix](path)


def write(table, path):
    suffix = Path(path).suffix
    if suffix in (".arff", ".dat"):
        types = {name: "{0, 1}" if name == "label" else "real" for name in table.columns}
        outputs = "@outputs label\n" if suffix == ".dat" else ""
        attributes = "".join(f"@attribute {name} {kind}\n" for name, kind in types.items())
        Path(path).write_text(f"@relation data\n{attributes}{outputs}@data\n{table.write_csv(include_header=False)}")
    elif suffix == ".libsvm":
        from sklearn.datasets import dump_svmlight_file

        dump_svmlight_file(table.drop("label").to_numpy(), table["label"].to_numpy(), path, zero_based=False)
    elif suffix in (".csv", ".tsv"):
        table.write_csv(path, separator="," if suffix == ".csv" else "\t")
    else:
        writers = {".json": "json", ".jsonl": "ndjson", ".parquet": "parquet", ".arrow": "ipc", ".xlsx": "excel"}
        getattr(table, f"write_{writers[suffix]}")(path)


def generate(kind, row_count, *paths):
    import numpy as np

    random, row_count = np.random.default_rng(0), int(row_count)
    is_rare = random.random(row_count) < max(RARE_FRACTION, 100 / row_count)
    numbers = random.normal(size=(4 if kind == "mixed" else 30, row_count)) + is_rare
    if kind == "mixed":
        columns = {f"price{index}": np.round(100 * values, 2) for index, values in enumerate(numbers)}
        columns |= {f"count{index}": random.integers(0, 1000, row_count) for index in range(3)}
        levels = {"town": ["Bonn", "Köln", "New York", "Oslo"], "plan": ["free", "basic", "pro"]}
        levels["shop"] = [f"shop-{index}" for index in range(30)]
        columns |= {name: random.choice(values, row_count) for name, values in levels.items()}
    else:
        columns = {f"x{index}": np.round(values, 6) if kind == "rounded" else values for index, values in enumerate(numbers)}
    for path in paths:
        write(pl.DataFrame(columns).with_columns(label=is_rare.astype(int)), path)


def list_categories(table):
    return [name for name, kind in table.schema.items() if kind == pl.String]


def train(path, model_path):
    from sklearn.linear_model import LogisticRegression

    table = read(path)
    levels = {name: table[name].unique().sort().to_list() for name in list_categories(table)}
    model = LogisticRegression(solver="newton-cholesky").fit(encode(table, levels), table["label"].to_numpy())
    Path(model_path).write_bytes(pickle.dumps((model, levels)))


def encode(table, levels):
    flags = [(pl.col(name) == level).alias(f"{name}={level}") for name, values in levels.items() for level in values]
    return table.select(pl.exclude("label", *levels), *flags).to_numpy()


def predict(path, output, model_path):
    model, levels = pickle.loads(Path(model_path).read_bytes())
    table = read(path)
    probabilities = model.predict_proba(encode(table, levels))
    predictions = pl.Series(model.classes_[probabilities.argmax(axis=1)])
    columns = {f"p_{label}": pl.Series(probabilities[:, index]).round(9) for index, label in enumerate(model.classes_)}
    write(table.with_columns(prediction=predictions, **columns), output)
    print([int((predictions == label).sum()) for label in model.classes_])


def resample(path, output):
    from imblearn.over_sampling import SMOTE, SMOTENC

    table = read(path)
    features = table.drop("label")
    # Integer codes spare SMOTENC an array of Python strings.
    enums = {name: pl.Enum(table[name].unique().sort()) for name in list_categories(table)}
    X = features.cast(enums).select(pl.all().to_physical()).to_numpy()
    sampler = SMOTENC([features.columns.index(name) for name in enums], random_state=0) if enums else SMOTE(random_state=0)
    X, y = sampler.fit_resample(X, table["label"].to_numpy())
    resampled = pl.DataFrame(X, schema=features.columns).with_columns(label=y)
    resampled = resampled.with_columns(pl.lit(enum.categories).gather(pl.col(name).cast(pl.UInt32)).alias(name) for name, enum in enums.items())
    # As rarefit does, it writes no more decimals than the input has, which also saves time.
    if not output.endswith(".parquet") or enums:
        resampled = resampled.with_columns(pl.col(pl.Float64).round(2 if enums else 6))
    write(resampled.cast(dict(table.schema)), output)
    print(resampled["label"].value_counts().sort("label")["count"].to_list())


{"generate": generate, "train": train, "predict": predict, "resample": resample}[sys.argv[1]](*sys.argv[2:])
