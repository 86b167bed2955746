"""PyTorch's and Keras's jobs, in the form of jobs.py. They start from token ids, and so are spared reading the texts."""

import os

import numpy as np

UNITS, BATCH, DROPOUT, RATE = 64, 32, 0.3, 0.002


def padded(ids, starts, rows):
    lengths = np.maximum(1, starts[rows + 1] - starts[rows])
    batch = np.zeros((len(rows), lengths.max()), dtype=np.int64)
    for place, row in enumerate(rows):
        batch[place, : starts[row + 1] - starts[row]] = ids[starts[row] : starts[row + 1]]
    return batch, lengths.astype(np.int64)


def batches_of(ids, starts, order, size):
    """Each batch is padded to its own longest text."""
    return [(*padded(ids, starts, rows), rows) for rows in np.split(order, range(size, len(order), size))]


def torch_network(embeddings, classes, trainable):
    import torch
    from torch import nn

    torch.set_num_threads(1)
    torch.manual_seed(0)
    embed = nn.Embedding.from_pretrained(torch.tensor(embeddings), freeze=not trainable, padding_idx=0)
    lstm = nn.LSTM(embeddings.shape[1], UNITS, batch_first=True, bidirectional=True)
    head = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(2 * UNITS, classes))

    def logits(batch, lengths, packs):
        vectors = embed(torch.from_numpy(batch))
        if packs:
            vectors = nn.utils.rnn.pack_padded_sequence(vectors, torch.from_numpy(lengths), batch_first=True, enforce_sorted=False)
        last = lstm(vectors)[1][0]
        return head(torch.cat([last[0], last[1]], dim=1))

    return torch, nn.ModuleList([embed, lstm, head]), logits


def torch_epoch(ids, starts, y, embeddings, trainable):
    batches = batches_of(ids, starts, np.random.default_rng(0).permutation(len(y)), BATCH)

    def way(packs):
        torch, network, logits = torch_network(embeddings, int(y.max()) + 1, trainable)
        torch.set_flush_denormal(True)
        optimizer = torch.optim.Adam([each for each in network.parameters() if each.requires_grad], lr=RATE, fused=True)
        labels = torch.from_numpy(y.astype(np.int64))
        losses = []

        def epoch():
            total = 0
            for batch, lengths, rows in batches:
                optimizer.zero_grad()
                loss = torch.nn.functional.cross_entropy(logits(batch, lengths, packs), labels[rows])
                loss.backward()
                optimizer.step()
                total += loss.item() * len(rows)
            losses.append(total / len(y))
            return losses[:1]

        return epoch

    return {"PyTorch, padded": way(False), "PyTorch, packed": way(True)}, lambda losses: losses


def torch_predict(ids, starts, y, embeddings, rowsPerCall):
    torch, network, logits = torch_network(embeddings, int(y.max()) + 1, False)
    network.eval()

    def way(packs, size, order):
        batches = batches_of(ids, starts, order, size)

        def predict():
            with torch.inference_mode():
                return torch.cat([logits(batch, lengths, packs).softmax(1) for batch, lengths, _ in batches])

        return predict

    order = np.argsort(np.diff(starts))
    sizes = [1] if rowsPerCall == 1 else [BATCH, 256]
    ways = {f"PyTorch, {'packed' if packs else 'padded'}, sorted batches of {size}": way(packs, size, order) for packs in [False, True] for size in sizes}
    return ways, lambda scores: list(scores.shape)


def keras_epoch(ids, starts, y, embeddings, trainable):
    os.environ.update(TF_CPP_MIN_LOG_LEVEL="3", TF_NUM_INTRAOP_THREADS="1", TF_NUM_INTEROP_THREADS="1")
    import keras
    import tensorflow as tf

    batches = [(batch, y[rows]) for batch, _, rows in batches_of(ids, starts, np.random.default_rng(0).permutation(len(y)), BATCH)]
    signature = (tf.TensorSpec([None, None], tf.int64), tf.TensorSpec([None], tf.int32))
    dataset = tf.data.Dataset.from_generator(lambda: batches, output_signature=signature).cache()

    def way(masks):
        embed = keras.layers.Embedding(*embeddings.shape, mask_zero=masks, weights=[embeddings], trainable=trainable)
        head = [keras.layers.Dropout(DROPOUT), keras.layers.Dense(int(y.max()) + 1, activation="softmax")]
        model = keras.Sequential([embed, keras.layers.Bidirectional(keras.layers.LSTM(UNITS)), *head])
        model.compile(keras.optimizers.Adam(RATE), "sparse_categorical_crossentropy")
        # The first epoch traces the graph, and is not timed.
        first = model.fit(dataset, verbose=0, shuffle=False).history["loss"]
        return lambda: model.fit(dataset, verbose=0, shuffle=False) and first

    return {"Keras, masked": way(True), "Keras, unmasked": way(False)}, lambda losses: losses
