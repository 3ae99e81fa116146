"""Measure the forecast against true scores, beside simpler forecasts, and fit its constants.

python scripts/benchmark_forecast.py DATA [--workspace DIR] [--configs crf cnn] [--write]
python scripts/benchmark_forecast.py DATA --other
python scripts/benchmark_forecast.py DATA --model dslim/bert-base-NER

DATA is the folder with `shifts.json`. Each of its shifts is forecast with constants fitted on the
other training corpora, and `--write` stores those fitted on all. `--other` and `--model` use the
stored constants, on shifts and on a model that took no part in fitting them.
"""

import argparse
import json
import pickle
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit

from hardsplit.core.corpus import Corpus
from hardsplit.engine.forecast import Forecaster
from hardsplit.engine.plan import make_plan
from hardsplit.engine.run import run
from hardsplit.engine.study import Dataset, Execution, audit_study
from hardsplit.forecasting import estimation
from hardsplit.forecasting.estimation import MEASURES, Calibration, Expected, fitted_calibration
from hardsplit.forecasting.reading import as_target
from hardsplit.forecasting.sampling import LabelledSentence, corrected, draw_sample
from hardsplit.forecasting.sentences import sentences_of
from hardsplit.forecasting.targets import Target
from hardsplit.formats import ReadOptions, read_corpus
from hardsplit.learners.finished import open_model
from hardsplit.learners.protocols import Text, scored_spans
from hardsplit.learners.spacy_config import ConfigChoice
from hardsplit.scoring.counts import Score, Scored

SOURCE_TOKENS, TARGET_SENTENCES = 130_000, 3_000
CHOSEN_TOKENS, RANDOM_TOKENS, DRAWS = 2_000, 5_000, 40
HARD_SPLITS = ("entity-disjoint", "divergence")
FEWEST_OF_A_LABEL = 20  # gold mentions, for a label's forecast to be fitted and measured
CONLL, WIKINEURAL = "conll2003/conll2003-{}.iob".format, "wikineural-{}/{}.conllu".format
WIKIGOLD = "wikigold/wikigold.conll.txt"
OTHER_SHIFTS = {
    "wikigold": (
        "en",
        [WIKIGOLD],
        {"conll2003": CONLL("valid"), "wikineural": WIKINEURAL("en", "val")},
    ),
    "wikineural-de": ("de", [WIKINEURAL("de", "val")], {"test": WIKINEURAL("de", "test")}),
    "btc-abf": (
        "en",
        [f"btc/{part}.conll" for part in "abf"],
        {part: f"btc/{part}.conll" for part in "egh"},
    ),
    "swahili-v1": ("xx", ["masakhaner1-swa/test.txt"], {"v2": "masakhaner2-swa/train.txt"}),
    "hausa-v1": ("xx", ["masakhaner1-hau/test.txt"], {"v2": "masakhaner2-hau/train.txt"}),
}


@dataclass(frozen=True, eq=False)
class Shift:
    """One model on one target, whose labels only the benchmark sees."""

    source: str
    name: str
    model: str
    forecaster: Forecaster
    gold: Corpus
    hardest: float | None

    def true(self, label: int | None = None) -> Score:
        labels = self.forecaster.assessment.evidence.labels
        return self.forecaster.on_target.counts.total(None if label is None else [labels[label]])

    @cached_property
    def labels(self) -> list[int]:
        every = range(len(self.forecaster.assessment.evidence.labels))
        return [n for n in every if self.true(n).tp + self.true(n).fn >= FEWEST_OF_A_LABEL]

    def expected(self, calibration: Calibration) -> Expected:
        assessment = self.forecaster.assessment
        return Expected.on(assessment, assessment.in_target, calibration)

    def without_train(self) -> "Shift":
        return replace(self, forecaster=replace(self.forecaster, train=Corpus([])))


def spread(corpus: Corpus, sizes: Sequence[int], limit: int) -> Corpus:
    """Runs of documents from all over the corpus, whose `sizes` sum to at most `limit`."""
    if sum(sizes) <= limit:
        return Corpus(corpus.documents, corpus.lang)
    runs = np.array_split(np.arange(len(corpus)), min(len(corpus), 200))
    order = np.concatenate([runs[n] for n in np.random.default_rng(0).permutation(len(runs))])
    return corpus.select(np.sort(order[np.cumsum(np.asarray(sizes)[order]) <= limit]))


def read_sample(path: Path, lang: str) -> Corpus:
    corpus = read_corpus(path, ReadOptions(lang=lang))
    return spread(corpus, [len(d.sentence_starts) for d in corpus], TARGET_SENTENCES)


def unlabelled(gold: Corpus) -> Target:
    text = Corpus([as_target(document, gold.lang) for document in gold], gold.lang)
    if not np.array_equal(text.lengths, gold.lengths):
        raise SystemExit("The benchmark needs targets that come as tokens.")
    return Target(text)


def trained_shifts(arguments: argparse.Namespace) -> Iterator[Shift]:
    listed = json.loads((arguments.data / "shifts.json").read_bytes())
    sources = {name: (own["lang"], own["train"], own["targets"]) for name, own in listed.items()}
    for source, (lang, files, targets) in (OTHER_SHIFTS if arguments.other else sources).items():
        corpus = read_corpus([arguments.data / file for file in files], ReadOptions(lang=lang))
        golds = {name: read_sample(arguments.data / file, lang) for name, file in targets.items()}
        study = audit_study(
            Dataset(source, spread(corpus, corpus.lengths, SOURCE_TOKENS), golds),
            ConfigChoice(configs=arguments.configs),
            ["random", *(HARD_SPLITS if arguments.hardest else ())],
            [],
            {"test_size": 0.2, "dev_size": 0.05},
            workspace=arguments.workspace,
            repeats=1,
            seed=0,
            controls=False,
            execution=Execution(jobs=arguments.jobs),
        )
        plan = make_plan(study)
        scored, cells = run(plan).scored, [cell for cell in plan.cells if cell.kind == "split"]
        for cell in (cell for cell in cells if cell.condition == "random"):
            own = [scored[c.evaluations[0].key] for c in cells if c.config == cell.config]
            hardest = min(each.counts.total().f for each in own) if arguments.hardest else None
            tested = cell.evaluations[0]
            for name, (external, *_) in cell.external.items():
                forecaster = Forecaster(
                    tested.trial.partition.train.corpus,
                    tested.test.corpus,
                    unlabelled(external.test.corpus),
                    scored[tested.key],
                    scored[external.key],
                )
                yield Shift(source, name, cell.config, forecaster, external.test.corpus, hardest)


def model_shifts(arguments: argparse.Namespace) -> Iterator[Shift]:
    """A model trained on CoNLL-2003, whose validation set is its labelled test set here."""
    files = json.loads((arguments.data / "shifts.json").read_bytes())["conll2003"]["targets"]
    golds = {name: read_sample(arguments.data / file, "en") for name, file in files.items()}
    kept = arguments.workspace / f"{Path(arguments.model).name}.pickle"
    if not kept.is_file():
        with open_model(arguments.model, lang="en", gpu=-1, speedups=True) as (_, model):
            found = {name: model.predict([*map(Text.of, gold)]) for name, gold in golds.items()}
        arguments.workspace.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps(found))
    scored: dict[str, Scored] = {
        name: scored_spans(golds[name], spans)
        for name, spans in pickle.loads(kept.read_bytes()).items()
    }
    train, test = read_corpus(arguments.data / CONLL("train")), golds.pop("valid")
    for name, gold in golds.items():
        forecaster = Forecaster(train, test, unlabelled(gold), scored["valid"], scored[name])
        yield Shift("conll2003", name, arguments.model, forecaster, gold, None)


@cache
def error_with(shift: Shift, caution: float) -> float:
    return abs(shift.expected(Calibration(caution, {})).totals().fraction("f")[0] - shift.true().f)


def fit(shifts: Sequence[Shift]) -> Calibration:
    """The caution with the least absolute error, then the likeliest size of what is left."""
    cautions = (step / 20 for step in range(41))
    caution = min(cautions, key=lambda each: fmean(error_with(shift, each) for shift in shifts))
    found: dict[str, list[tuple[float, float, float]]] = {}
    for shift in shifts:
        expected = shift.expected(Calibration(caution, {}))
        for label, measure in ((n, m) for n in (None, *shift.labels) for m in MEASURES):
            centre, sampling = expected.log_odds(measure, label)
            error = centre - logit(np.clip(getattr(shift.true(label), measure), 0.01, 0.99))
            name = measure if label is None else f"label {measure}"
            found.setdefault(name, []).append((error, sampling, expected.shift))
    return Calibration(
        caution, {name: fit_errors(*np.array(rows).T) for name, rows in found.items()}
    )


def fit_errors(errors: np.ndarray, sampling: np.ndarray, shifts: np.ndarray) -> list[float]:
    def surprise(constants: np.ndarray) -> float:
        variances = sampling + (constants[0] + constants[1] * shifts) ** 2
        return float((np.log(variances) + errors**2 / variances).sum())

    return minimize(surprise, [0.1, 0.1], bounds=[(0.05, 2), (0, 2)]).x.round(3).tolist()


def thresholded_confidence(shift: Shift) -> float:
    """Garg et al. (2022), on the model's confidences or else on the full reference tagger's."""
    own, evidence = shift.forecaster, shift.forecaster.assessment.evidence
    in_target = own.assessment.in_target[evidence.predicted[:, 0]]
    tested = own.on_test.confidences or evidence.of_predictions[~in_target, 1]
    target = own.on_target.confidences or evidence.of_predictions[in_target, 1]
    return float(np.mean(np.array(target) > np.quantile(tested, 1 - own.on_test.counts.total().f)))


def with_labels(shift: Shift, expected: Expected, is_awkward: bool) -> np.ndarray:
    """Per draw: the chosen sample's error, its range's half-width and hit, a random one's error.

    Awkward labellers skip a fifth of the sentences, and leave out names of three words or more.
    """
    own, labels = shift.forecaster, shift.forecaster.assessment.evidence.labels
    sentences, counts = list(sentences_of(shift.gold)), []
    for number, start, end in sentences:
        gold, predicted = (
            {m for m in mentions if start <= m.start < end}
            for mentions in (shift.gold[number].mentions, own.on_target.mentions[number])
        )
        gold = {m for m in gold if not (is_awkward and m.end - m.start > 2)}
        counts.append([[labels.index(m.label) for m in ms] for ms in (gold & predicted, gold)])
        counts[-1].append(predicted)
    sizes = np.array([[*map(len, row)] for row in counts])
    bounds, rng = np.array([own.bounds(each) for each in sentences]), np.random.default_rng(0)

    def f_of(rows: np.ndarray) -> float:
        return 2 * sizes[rows, 0].sum() / max(1, sizes[rows, 1:].sum())

    true, found = f_of(np.arange(len(sizes))), []
    for _ in range(DRAWS):
        sample = [
            LabelledSentence(slice(*bounds[row]), weight, *counts[row][:2])
            for row, weight in draw_sample(expected, bounds, CHOSEN_TOKENS, rng).items()
            if not (is_awkward and rng.random() < 0.2)
        ]
        value, low, high = corrected(expected, sample)["f"]
        order = rng.permutation(len(bounds))
        plain = f_of(order[np.cumsum(np.diff(bounds)[order, 0]) <= RANDOM_TOKENS])
        found.append([value - true, (high - low) / 2, low <= true <= high, plain - true])
    return 100 * np.array(found)


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(row), "|")
    print()


def report(shifts: Sequence[Shift], constants: Callable[[Shift], Calibration]) -> None:
    expected = {shift: shift.expected(constants(shift)) for shift in shifts}
    models = {s.model: [each for each in shifts if each.model == s.model] for s in shifts}

    def cells(shift: Shift) -> list[str]:
        value, low, high = (100 * each for each in expected[shift].range("f"))
        true = 100 * shift.true().f
        flags = "" if low <= true <= high else " **miss**"
        flags += " (declined)" if shift.forecaster.obstacles else ""
        tested = 100 * shift.forecaster.on_test.counts.total().f
        return [f"{tested:.1f}", f"{value:.1f} ({low:.1f} to {high:.1f})", f"{true:.1f}{flags}"]

    print_table(
        ["shift", *(f"{m}: {name}" for m in models for name in ("test F", "forecast", "true F"))],
        [
            [f"{row[0].source} to {row[0].name}", *(cell for each in row for cell in cells(each))]
            for row in zip(*models.values(), strict=True)
        ],
    )
    summaries = [summarise(own, expected) for own in models.values()]
    print_table(
        ["measure", *models], [[name, *(s[name] for s in summaries)] for name in summaries[0]]
    )


def summarise(shifts: Sequence[Shift], expected: dict[Shift, Expected]) -> dict[str, str]:
    def error(guess: Callable[[Shift], float]) -> str:
        return f"{100 * fmean(abs(guess(each) - each.true().f) for each in shifts):.1f}"

    rows = {"error of the test set's F": error(lambda s: s.forecaster.on_test.counts.total().f)}
    if shifts[0].hardest is not None:
        rows["error of the hardest split's F"] = error(lambda s: s.hardest)
    rows["error of thresholded confidence"] = error(thresholded_confidence)
    for measure, by_label in (("f", False), ("precision", False), ("recall", False), ("f", True)):
        values, lows, highs, true = 100 * np.transpose(
            [
                [*expected[each].range(measure, label), getattr(each.true(label), measure)]
                for each in shifts
                for label in (each.labels if by_label else [None])
            ]
        )
        rows[f"{'label ' * by_label}{measure}: error, inside the range, half-width"] = (
            f"{abs(values - true).mean():.1f}, {((lows <= true) & (true <= highs)).mean():.0%}, "
            f"{(highs - lows).mean() / 2:.1f}"
        )
    for name, is_awkward in (("labelled", False), ("awkwardly labelled", True)):
        draws = np.vstack([with_labels(each, expected[each], is_awkward) for each in shifts])
        chosen, _, _, plain = np.sqrt((draws**2).mean(axis=0))
        rows[f"{name}: root mean squared error, inside the range, half-width"] = (
            f"{chosen:.1f}, {draws[:, 2].mean():.0f}%, {draws[:, 1].mean():.1f}"
        )
        rows[f"{name}: the same error of {RANDOM_TOKENS:,} random tokens"] = f"{plain:.1f}"
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--workspace", type=Path, default=Path("training/forecast-benchmark"))
    parser.add_argument("--configs", nargs="+", default=["crf", "cnn"])
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--hardest", action="store_true", help="also train on the hard splits")
    parser.add_argument("--model")
    parser.add_argument("--other", action="store_true")
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    shifts = list((model_shifts if arguments.model else trained_shifts)(arguments))
    fitted = {}
    for case, own in (
        ("with train", shifts),
        ("without train", [*map(Shift.without_train, shifts)]),
    ):
        print(f"## {case}\n")
        if arguments.model or arguments.other:
            report(own, lambda shift: fitted_calibration(bool(shift.forecaster.train)))
            continue
        sources = {shift.source for shift in own}
        held_out = {name: fit([s for s in own if s.source != name]) for name in sources}
        report(own, lambda shift, held_out=held_out: held_out[shift.source])
        fitted[case] = asdict(fit(own))
    if arguments.write and fitted:
        estimation.CALIBRATION_FILE.write_text(json.dumps(fitted, indent=1) + "\n")


if __name__ == "__main__":
    main()
