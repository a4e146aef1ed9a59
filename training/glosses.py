"""Builds another language's lexicon: `python -m training.glosses es`.

Each common word is given the English word nearest to it in meaning, its gloss. It then shares that word's
classes and meaning, so that what the scorer learned from English turns carries over.
"""

import argparse
import lzma
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from sentence_transformers import SentenceTransformer
from spellchecker import SpellChecker

from flask_intake.reading.language import FOLDER, language_named
from flask_intake.reading.lexicon import NO_GLOSS, english_entry, english_words
from flask_intake.text import fold

from .turns import FOLDER as TURNS
from .turns import LANGUAGES, load

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
GERMAN_BERT = "google-bert/bert-base-german-cased"
MOST_WORDS = 16_000
FEWEST_FORMS = 2
RARITIES = (1000, 3500, 9000)  # ranks
NEIGHBOURS = 10
ALIKE = 0.72  # below this, the nearest word is mostly one that only looks the same
PLAINLY_ALIKE = 0.85  # a word that English knows only as a name stays one, unless its gloss is this near


@cache
def model():
    return SentenceTransformer(MODEL)


def vectors_of(words):
    return model().encode(list(words), batch_size=256, normalize_embeddings=True)


@cache
def english():
    """Everyday words, and the commonest of those with a capital: months, countries, languages."""
    entries = {word: english_entry(word) for word in english_words()}
    words = [word for word, entry in entries.items() if not entry.is_name or entry.rarity < 2]
    vectors = vectors_of(words)
    fit = [len(word) > 2 and (entries[word].is_everyday or not entries[word].rarity) for word in words]
    return np.array(words)[fit], np.array([entries[word].rarity for word in words])[fit], vectors[fit]


def whitened(*groups):
    """Words that the model doesn't know all lie close together. This spreads them out."""
    centred = [vectors - vectors.mean(axis=0) for vectors in groups]
    _, sizes, directions = np.linalg.svd(np.vstack(centred)[::5], full_matrices=False)
    turned = [vectors @ (directions.T / np.sqrt(sizes + sizes.mean())) for vectors in centred]
    return [vectors / np.linalg.norm(vectors, axis=1, keepdims=True) for vectors in turned]


def nearest(words):
    """Vague words are near to everything, so each English word is marked down by how near it usually is."""
    glosses, rarity, vectors = english()
    own, vectors = whitened(vectors_of(words), vectors)
    alike = own @ vectors.T
    usual = np.partition(alike, -NEIGHBOURS, axis=0)[-NEIGHBOURS:].mean(axis=0)
    best = (alike - usual / 2 - 0.02 * rarity).argmax(axis=1)
    return [(str(glosses[at]), alike[row, at]) for row, at in enumerate(best)]


def words_of_turns(code):
    """Those that the turns of several forms have, outside their answers."""
    if not (TURNS / code).is_dir():
        return []
    forms = defaultdict(set)
    for turn in load(TURNS / code, "training"):
        answers = fold(str([turn["values"], turn["may"]]))
        for word in re.findall(r"[^\W\d_]{3,}", turn["text"].lower()):
            if fold(word) not in answers:
                forms[word].add(turn["form"])
    common = [word for word in forms if len(forms[word]) >= FEWEST_FORMS]
    return sorted(common, key=lambda word: (word.isascii(), word))  # the spelling with accents comes first


def ranked_words(code):
    """The dictionaries give no frequency for German nouns, and lack most forms of Spanish verbs."""
    dictionary = SpellChecker(language=code).word_frequency.dictionary
    ranks = {
        word: rank for rank, (word, _) in enumerate(dictionary.most_common(MOST_WORDS)) if word.isalpha()
    }
    if code == "de":
        pieces = Path(hf_hub_download(GERMAN_BERT, "vocab.txt")).read_text("utf-8").splitlines()
        nouns = (piece.lower() for piece in pieces if piece.istitle() and len(piece) > 2)
        ranks |= {noun: rank for rank, noun in enumerate(filter(dictionary.__contains__, nouns))}
    known = set(map(fold, ranks))
    ranks |= {word: RARITIES[0] for word in words_of_turns(code) if fold(word) not in known}
    return dict(sorted(ranks.items(), key=lambda pair: pair[1]))


def build(code, folder):
    ranks, stem, lines = ranked_words(code), language_named(code, folder, None).stem, {}
    for (word, rank), (gloss, likeness) in zip(ranks.items(), nearest(ranks), strict=True):
        key, name = fold(word), english_entry(fold(word))
        if name and name.is_name and (likeness < PLAINLY_ALIKE or gloss == key):
            continue
        gloss = gloss if likeness >= ALIKE else NO_GLOSS
        rarity = sum(rank > limit for limit in RARITIES)
        lines.setdefault(key, f"{gloss} {rarity}")
        if len(stem(key)) > 3:
            lines.setdefault(f"{stem(key)}-", f"{gloss} {min(rarity + 1, 3)}")
    text = "".join(f"{key} {entry}\n" for key, entry in sorted(lines.items()))
    path = (folder or FOLDER) / f"{code}.lexicon.xz"
    path.write_bytes(lzma.compress(text.encode(), preset=9))
    print(f"{code}: {len(lines):,} words and stems, {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=LANGUAGES)
    parser.add_argument("--pack", type=Path, help="an app's folder that has the pack, and gets the lexicon")
    given = parser.parse_args()
    for code in given.languages:
        build(code, given.pack)
