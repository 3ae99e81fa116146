"""A tiny invented corpus, and ways to train on it."""

import io
import random
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.cli.init_config import init_config
from spacy.tokens import Doc, DocBin
from spacy.util import load_config

from hardsplit.learners.spacy_training import train_pipeline

CONFIGS = Path(__file__).parents[2] / "configs"
PEOPLE = ["Ada Okafor", "Bo", "Carla de Souza", "Dmitri", "Eun Park"]
PLACES = ["Lagos", "New Harbour", "Oslo", "Quito"]
FRAMES = ["PER flew to LOC .", "In LOC , nobody knew PER .", "It rained all day ."]


def invent(vocab, count, seed):
    rng = random.Random(seed)
    for _ in range(count):
        words, tags, starts = [], [], []
        for frame in rng.choices(FRAMES, k=3):
            first = len(words)
            for slot in frame.split():
                names = {"PER": PEOPLE, "LOC": PLACES}.get(slot)
                for i, word in enumerate(rng.choice(names or [slot]).split()):
                    starts.append(len(words) == first)
                    words.append(word)
                    tags.append(f"{'I' if i else 'B'}-{slot}" if names else "O")
        yield Doc(vocab, words=words, ents=tags, sent_starts=starts)


@pytest.fixture(scope="session")
def toy_data(tmp_path_factory):
    """A folder with train.spacy, dev.spacy and a pipeline of vectors."""
    folder = tmp_path_factory.mktemp("toy")
    nlp = spacy.blank("en")
    DocBin(docs=invent(nlp.vocab, 40, 0)).to_disk(folder / "train.spacy")
    DocBin(docs=invent(nlp.vocab, 10, 1)).to_disk(folder / "dev.spacy")
    rng = np.random.default_rng(0)
    for word in " ".join(PEOPLE + PLACES).split():
        nlp.vocab.set_vector(word, rng.normal(size=8).astype("f"))
    nlp.to_disk(folder / "vectors")
    return folder


@pytest.fixture(scope="session")
def toy_config(toy_data):
    """A shipped config, or "stock", set up for the toy corpus."""

    def make(name, overrides=None):
        path = CONFIGS / f"{name}.cfg"
        if name == "stock":
            path = toy_data / "stock.cfg"
            if not path.exists():
                init_config(lang="en", pipeline=["ner"]).to_disk(path, interpolate=False)
        paths = {f"paths.{part}": str(toy_data / f"{part}.spacy") for part in ("train", "dev")}
        if name in ("vectors", "blog"):
            paths["paths.vectors"] = str(toy_data / "vectors")
        if name in ("cnn", "vectors"):
            paths |= {"vars.steps": 30, "training.optimizer.learn_rate.warmup_steps": 5}
            paths |= {"training.batcher.growth": 0.0, "training.batcher.size": 100}
        return load_config(path, overrides=paths | (overrides or {}))

    return make


@pytest.fixture(scope="session")
def toy_train(toy_config, tmp_path_factory):
    """Trains through the runner, and returns the model's folder and the steps that were scored."""

    def train(name, overrides=None, **options):
        folder, log = tmp_path_factory.mktemp(name), io.StringIO()
        train_pipeline(toy_config(name, overrides), folder, log=log, **options)
        rows = [line.split() for line in log.getvalue().splitlines()]
        return folder / "model-best", [int(row[1]) for row in rows if row[0].isdigit()]

    return train
