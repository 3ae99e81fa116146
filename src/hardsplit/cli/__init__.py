"""The command line: the only layer that prints or exits.

Commands import what they need when they run, so that `--help` answers at once.
"""

import logging
import shlex
import sys

import typer

from hardsplit.cli import audit, corpora, forecast, improve, project, scoring, stress, transforms
from hardsplit.cli.exits import BAD_INPUT
from hardsplit.cli.flags import with_flag_groups
from hardsplit.core.errors import HardsplitError
from hardsplit.core.invocation import COMMAND
from hardsplit.core.memory import collect_rarely
from hardsplit.store.atomic import is_disk_full

app = typer.Typer(
    help="Find out how far an NER score falls on unfamiliar text, whether the fall is real, and "
    "why.\n\nExample: hardsplit audit corpus.conll -o out",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    audit.audit,
    stress.stress,
    forecast.forecast,
    forecast.select,
    improve.improve,
    scoring.compare,
    transforms.split,
    transforms.perturb,
    scoring.score,
    corpora.inspect,
    corpora.convert,
    audit.report,
    audit.clean,
    project.init,
    project.study,
    project.project,
):
    app.command()(with_flag_groups(_command))


class _Stderr(logging.Handler):
    """Looks standard error up for each message, as a progress bar redirects it."""

    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr, flush=True)


def main() -> None:
    """Run the command line. Bad input ends with one message and exit code 2."""
    collect_rarely()
    logger = logging.getLogger("hardsplit")
    logger.addHandler(_Stderr())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    token = COMMAND.set(shlex.join(["hardsplit", *sys.argv[1:]]))
    try:
        app(prog_name="hardsplit")
    except HardsplitError as error:
        _stop(str(error))
    except OSError as error:
        remedy = "Check the path and its permissions."
        if is_disk_full(error):
            remedy = "The disk is full. Free some space and run again; finished trials are kept."
        _stop(f"{error.filename or 'a file'}: {error.strerror or error}. {remedy}")
    finally:
        COMMAND.reset(token)


def _stop(message: str) -> None:
    typer.echo(f"Error: {message}", err=True)
    sys.exit(BAD_INPUT)
