"""Builds the English lexicon from public language models: `make lexicon`.

A few thousand turns can't teach that "Denver" is a city or that "throbbing" is near "pain". So each common
word gets two classes of similar words, its usual case, how common it is, and a short code for its meaning.
"""

import json
import lzma
import struct
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from scipy.cluster.vq import kmeans2
from tokenizers import Tokenizer

from flask_intake.reading.lexicon import BITS, PATH, RECORD

BERT, CASED_BERT = "google-bert/bert-base-uncased", "google-bert/bert-base-cased"
GPT2, MINILM = "openai-community/gpt2", "Xenova/all-MiniLM-L6-v2"
BROAD, NARROW = 48, 400
ENDINGS = ("s", "es", "d", "ed", "ing", "ly", "er")


def ranks(model):
    """A vocabulary is roughly in order of frequency."""
    lines = Path(hf_hub_download(model, "vocab.txt")).read_text("utf-8").splitlines()
    return {word: rank for rank, word in enumerate(lines) if word.isascii() and word.isalpha()}


def gpt2_ranks():
    pieces = json.loads(Path(hf_hub_download(GPT2, "vocab.json")).read_text("utf-8"))
    return {p[1:]: rank for p, rank in pieces.items() if p[0] == "Ġ" and p[1:].isascii() and p[1:].isalpha()}


def embeddings(model, name):
    with safe_open(hf_hub_download(model, "model.safetensors"), "np") as file:
        return file.get_tensor(name)


def unit(vectors):
    vectors = vectors - vectors.mean(axis=0)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def vocabulary(bert, gpt2):
    """BERT's words, and the web's everyday ones that it lacks, less those that are only a word's start."""
    known = bert.keys() | gpt2.keys()
    starts = {word[:cut] for word in known for cut in range(4, len(word))}
    extra = (word for word in gpt2 if word.islower() and len(word) > 3)
    whole = {word for word in extra if word not in starts or any(word + end in known for end in ENDINGS)}
    return sorted(bert.keys() | whole)


def classes(words, bert, gpt2):
    """Clusters of BERT's input vectors, which sort words by grammar as well as by meaning."""
    own, other = embeddings(BERT, "bert.embeddings.word_embeddings.weight"), embeddings(GPT2, "wte.weight")
    shared = [word for word in words if word in bert and word in gpt2]
    mapping = np.linalg.lstsq(other[[gpt2[w] for w in shared]], own[[bert[w] for w in shared]], rcond=None)[0]
    vectors = unit(np.array([own[bert[w]] if w in bert else other[gpt2[w]] @ mapping for w in words]))
    vectors = unit(vectors @ np.linalg.svd(vectors, full_matrices=False)[2][:128].T)
    return [kmeans2(vectors, count, iter=30, minit="points", seed=0)[1] for count in (BROAD, NARROW)]


def meanings(words):
    """Sign bits of MiniLM's vectors, turned so that they keep the most (iterative quantisation)."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json")).compile()
    session = onnxruntime.InferenceSession(hf_hub_download(MINILM, "onnx/model.onnx"))

    def vector(word):
        ids = np.array([[id for id in tokenizer.encode(word).ids if id]], dtype=np.int64)  # 0 is padding
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return session.run(None, given)[0][0].mean(axis=0)

    vectors = unit(np.array([vector(word) for word in words]))
    vectors = vectors @ np.linalg.svd(vectors, full_matrices=False)[2][:BITS].T
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(BITS, BITS)))[0]
    for _ in range(30):
        left, _, right = np.linalg.svd(vectors.T @ np.sign(vectors @ turn))
        turn = left @ right
    return np.packbits(vectors @ turn > 0, axis=1)


def usual_case(word, *vocabularies):
    """0: in lower case. 1: often with a capital. 2: mostly with one. 3: only ever with one."""
    votes = []
    for known in vocabularies:
        lower, upper = known.get(word), known.get(word.title(), known.get(word.upper()))
        if lower and upper:
            votes.append(2 if upper < lower else int(upper < 2 * lower))
        elif lower:
            votes.append(0)
    return min(votes, default=3)


def main():
    bert, cased, gpt2 = ranks(BERT), ranks(CASED_BERT), gpt2_ranks()
    words = vocabulary(bert, gpt2)
    (broad, narrow), codes = classes(words, bert, gpt2), meanings(words)
    records = []
    for at, word in enumerate(words):
        rank = min(bert.get(word, 50_000) - 1500, gpt2.get(word, 50_000))
        rarity = sum(rank > limit for limit in (1500, 5000, 14_000))
        case = usual_case(word, cased, gpt2)
        records.append(struct.pack(RECORD, broad[at], narrow[at], case, rarity, codes[at].tobytes()))
    PATH.write_bytes(lzma.compress(" ".join(words).encode() + b"\n" + b"".join(records)))
    print(f"{len(words):,} words, {PATH.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
