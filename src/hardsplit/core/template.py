"""Where the project's own files are: inside an installed wheel, or at the top of a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parents[1]
TEMPLATE_PARTS = ("project.yml", "configs", "assets/demo")
