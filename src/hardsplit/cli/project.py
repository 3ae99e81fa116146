"""The weasel project: `init` writes it, `project` is what its commands call, `study` their work."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, echo

from hardsplit.cli.flag_groups import ModelFlags, RunFlags
from hardsplit.cli.gates import GateFlags
from hardsplit.core.invocation import COMMAND

Step = Literal[
    "fetch", "convert", "split", "perturb", "train", "evaluate", "report", "all", "improve"
]


def init(folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Write the spaCy project, with its configs, studies and bundled corpus.

    Example: hardsplit init my-project
    """
    from hardsplit.core.template import TEMPLATE, TEMPLATE_PARTS
    from hardsplit.store.outputs import write_outputs

    tops = [TEMPLATE / part for part in TEMPLATE_PARTS]
    sources = [file for top in tops for file in (top, *top.rglob("[!.]*")) if file.is_file()]
    write_outputs({folder / file.relative_to(TEMPLATE): file.read_bytes() for file in sources})
    for name in ("corpus", "training", "metrics"):
        (folder / name).mkdir(exist_ok=True)
    echo(f"Wrote the project to {folder}. Run `spacy project run all` there.")


def project(
    step: Annotated[Step, Argument()],
    study_var: Annotated[
        str, Option(metavar="VAR", help="The var that names the study.")
    ] = "study",
    dry_run: Annotated[bool, Option("--dry-run", help="List the trials, and stop.")] = False,
) -> None:
    """Run `study` with the project's vars. The commands in project.yml call this.

    Example: hardsplit project train
    """
    from hardsplit.cli.project_vars import project_vars
    from hardsplit.registry import coerce

    given = project_vars()
    workflow = "blog" if study_var == "blog_study" else "improve" if step == "improve" else "all"
    set_vars = (word for key, own in given.items() if own for word in (f"--vars.{key}", str(own)))
    COMMAND.set(shlex.join(["spacy", "project", "run", workflow, ".", *set_vars]))
    study(
        step=step,
        name=given.get(study_var, ""),
        corpus=given.get("corpus", ""),
        target=given.get("target", ""),
        labelled=given.get("labelled", ""),
        pipeline=given.get("pipeline", ""),
        models=ModelFlags(
            config=[given.get("config", "")],
            transformer=given.get("transformer", ""),
            speedups=coerce("speedups", given.get("speedups", True), bool),
        ),
        running=RunFlags(
            jobs=coerce("jobs", given.get("jobs", 0), int),
            gpu=given.get("gpu", "-1"),
            scheduler=given.get("scheduler", ""),
            dry_run=dry_run,
        ),
        gates=GateFlags(),
    )


def study(
    *,
    step: Annotated[Step, Argument()],
    name: Annotated[str, Argument(metavar="STUDY", help="A file, or its name in configs/studies.")],
    corpus: Annotated[str, Option(metavar="FILE", help="In place of the study's datasets.")] = "",
    target: Annotated[str, Option(metavar="FILE", help="New text to forecast the score on.")] = "",
    labelled: Annotated[
        str, Option(metavar="FILE", help="Its labelled sentences, for improve.")
    ] = "",
    pipeline: Annotated[str, Option(metavar="NAME", help="Annotates lemmas and features.")] = "",
    models: ModelFlags,
    running: RunFlags,
    gates: GateFlags,
) -> None:
    """Run a step of a study, inside a project.

    Example: hardsplit study all wnut17 --config crf
    """
    from hardsplit.cli import steps
    from hardsplit.engine.study_file import load_study, read_study_file
    from hardsplit.registry import import_code

    file = read_study_file(name).with_inputs(corpus, target, labelled)
    if step in ("fetch", "all", "improve"):
        steps.fetch(file)
    if step == "fetch":
        return
    import_code(models.code or ())
    if step == "improve":
        steps.improve(file, models, running)
        return
    loaded = load_study(file, pipeline=pipeline or None)
    if step in ("convert", "all"):
        steps.convert(file, loaded)
    if step == "split":
        steps.split(loaded)
    elif step == "perturb":
        steps.perturb(loaded)
    elif step != "convert":
        steps.run(step, file, loaded, models, running, gates)
