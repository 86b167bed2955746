"""nlpaug's jobs, in the form of jobs.py. Each edits the same share of words as rarefit does."""

import re
import tempfile


def _tfidf(texts, share):
    import nlpaug.augmenter.word as naw
    from nlpaug.model.word_stats import TfIdf

    model = TfIdf()
    model.train([re.findall(r"\w+", text) for text in texts])
    with tempfile.TemporaryDirectory() as folder:
        model.save(folder)
        return naw.TfIdfAug(model_path=folder, **share)


def rule_augmenter(name, texts, corpus, rate):
    import nlpaug.augmenter.char as nac
    import nlpaug.augmenter.sentence as nas
    import nlpaug.augmenter.word as naw
    from nltk.tokenize import PunktSentenceTokenizer

    share = {"aug_p": rate, "aug_max": None}
    slips = {"aug_word_p": rate, "aug_word_max": None, "aug_char_min": 1, "aug_char_max": 1, "min_char": 1}
    augmenter = {
        "randomSwap": lambda: naw.RandomWordAug("swap", **share),
        "randomDeletion": lambda: naw.RandomWordAug("delete", **share),
        # nlpaug inserts nothing without a model. Putting words of a list in place of others is its nearest job.
        "randomInsertion": lambda: naw.RandomWordAug("substitute", target_words=texts[0].split(), **share),
        "aeda": lambda: naw.RandomWordAug("substitute", target_words=list(".;?:!,"), **share),
        "keyboardSlips": lambda: nac.KeyboardAug(**slips),
        "ocrSlips": lambda: nac.OcrAug(**slips),
        "tfidfReplacement": lambda: _tfidf(corpus, share),
        # The trained sentence tokenizer is a download, and the mode "random" fails on a single sentence.
        "sentenceShuffle": lambda: nas.RandomSentAug(mode="left", tokenizer=PunktSentenceTokenizer().tokenize, **share),
    }[name]()

    def summarize(variants):
        """The share of texts that changed, and the ratio of lengths. nlpaug rewrites spaces, so they do not count."""
        before, after = (["".join(text.split()) for text in both] for both in (texts, variants))
        return [sum(map(str.__ne__, before, after)) / len(texts), sum(map(len, after)) / sum(map(len, before))]

    ways = {type(augmenter).__name__: lambda: [(augmenter.augment(text) or [text])[0] for text in texts]}
    return ways, summarize
