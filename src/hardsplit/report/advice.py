"""What to do next: each step with its command, and its gain where one was measured."""

import re
from collections.abc import Iterator, Sequence
from importlib.resources import files

from hardsplit.engine.results import MeasuredGains, StudyResults
from hardsplit.report.blocks import Advice, Finding
from hardsplit.report.commands import PLACEHOLDERS, Invocation
from hardsplit.report.remedy_tables import benchmark_sentences, curve_sentences
from hardsplit.report.table import points
from hardsplit.report.trust import has_faults

# `improve` needs labels for these: they are pretrained, or their mentions can overlap.
_NO_SECOND_OPINION = {"vectors", "blog", "transformer", "spancat"}
_TOKENS = "--tokens", "2500"  # the amount that the benchmark labels


def benchmark_gains() -> MeasuredGains:
    """Read without importing `hardsplit.remedies`, which imports spaCy."""
    path = files("hardsplit") / "remedies" / "gains.json"
    return MeasuredGains.model_validate_json(path.read_bytes())


def next_steps(results: StudyResults) -> list[Advice]:
    """In the order in which to take them. `compare` has none, and nor has a run that failed."""
    rows = results.rows
    if results.change or all(row.missing for row in rows):
        return []
    is_stress_test = not results.improvement and all(row.kind != "split" for row in rows)
    run = Invocation.parse(results.signature.command, rows[0].config, is_stress_test=is_stress_test)
    steps = [_inspect(run)] if has_faults(results.notes) else []
    if results.improvement:
        return steps if results.improvement.target else [*steps, _label_for_training(run)]
    steps += [*_measure(results, run), *_improve(results, run), _label_for_training(run)]
    if sentences := list(curve_sentences(rows)):
        steps.append(Advice("Weigh more training data of the same kind", " ".join(sentences), []))
    elif run.verb == "audit" and "--learning-curve" not in run.options:
        text = (
            "This also trains on parts of the training set, and estimates the gain from twice as "
            "much. It reuses the trials that have run."
        )
        command = str(results.signature.command).replace(" audit ", " audit --learning-curve ", 1)
        steps.append(Advice("Find out what more training data would give", text, [command]))
    return steps


def first_steps(results: StudyResults) -> Iterator[Finding]:
    """The steps that belong with the findings: any check of the data, and the next two."""
    steps = [step for step in next_steps(results) if step.commands]
    earlier: list[str] = []
    for step in steps[: 2 + has_faults(results.notes)]:
        command = step.commands[0]
        text = f"{step.title}. {placeholder_sentence([command], earlier)}"
        yield Finding("next", text.strip(), command)
        earlier.append(command)


def placeholder_sentence(commands: Sequence[str], explained: Sequence[str] = ()) -> str:
    """What the words in capitals stand for, unless the `explained` commands have them too."""
    words = {*" ".join(commands).split()} - {*" ".join(explained).split()}
    meanings = [f"{word} stands for {text}" for word, text in PLACEHOLDERS.items() if word in words]
    return f"{'; '.join(meanings)}." if meanings else ""


def _inspect(run: Invocation) -> Advice:
    text = "This lists each of them with its file and line."
    is_split = "--test" in run.corpus or "--train" not in run.corpus
    corpus = run.corpus if is_split else [w for w in run.corpus if w not in ("--train", "--dev")]
    return Advice(
        "Check the data for leaks and conflicting labels", text, [run.command("inspect", *corpus)]
    )


def _measure(results: StudyResults, run: Invocation) -> Iterator[Advice]:
    given = *run.targets, *run.source
    forecasts = [row.forecast for row in results.rows if row.forecast]
    folder = "" if run.verb == "forecast" else "forecast"
    if not forecasts:
        yield Advice(
            "Forecast the score on your own text",
            "Your text can be easier or harder than any test set here. A forecast needs no labels.",
            [run.command("forecast", *given, folder=folder)],
        )
    elif not any(each.labelled_sentences for each in forecasts):
        aim = "narrow the forecast" if all(f.overall for f in forecasts) else "measure the score"
        yield Advice(
            f"Label a sample of the new text to {aim}",
            "The first command picks the sentences, and the second uses your labels. Only labels "
            "can show that the new text needs other annotation guidelines.",
            [
                run.command("select", *given, "--purpose", "estimate", *_TOKENS, folder=folder),
                run.command("forecast", *given, "--labelled", "LABELLED", folder=folder),
            ],
        )


def _can_improve(run: Invocation) -> bool:
    """`improve` trains a spaCy config, so it cannot start from a finished model or a function."""
    return not run.is_stress_test and not re.search(r"\.py:\w+$", run.config)


def _improve_command(run: Invocation, *words: str) -> str:
    targets = [word for target in run.targets for word in ("--target", target)]
    folder = "" if run.verb == "improve" else "improved"
    return run.command("improve", *run.corpus, *run.learner, *targets, *words, folder=folder)


def _improve(results: StudyResults, run: Invocation) -> Iterator[Advice]:
    if _can_improve(run) and results.rows[0].config not in _NO_SECOND_OPINION:
        sentences = [
            "This trains the config with remedies for unfamiliar text, and keeps the plain model "
            "if they make it measurably worse. It is for models that are not pretrained.",
            *benchmark_sentences(benchmark_gains()),
        ]
        title = "Train with the remedies, which need no labels"
        yield Advice(title, " ".join(sentences), [_improve_command(run)])


def _label_for_training(run: Invocation) -> Advice:
    given = *run.targets, *run.source, "--purpose", "training", *_TOKENS
    commands = [run.command("select", *given, folder="to-train")]
    sentences = ["The first command picks the sentences that are most worth training on."]
    if _can_improve(run):
        commands.append(_improve_command(run, "--labelled", "LABELLED"))
        sentences.append(
            "The second trains on them, and measures the gain on some that it holds out."
        )
        if (gains := benchmark_gains()).shifts and gains.labelled_mean is not None:
            sentences.append(
                "On hardsplit's benchmark, that changed F by "
                f"{points(gains.labelled_mean, signed=True)} points on average. The figure is for "
                "small models, and no promise for this corpus."
            )
    else:
        sentences.append("Add them to your training data, and train the model again.")
        if run.is_stress_test:
            systems = run.tests[0], run.model, "NEW_MODEL", *run.given("--label-map", "--code")
            commands.append(run.command("compare", *systems))
            sentences.append("The second checks that it is no worse on your test set.")
    return Advice(
        "Label 2,500 tokens of the new text, and train on them", " ".join(sentences), commands
    )
