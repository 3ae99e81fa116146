"""What a training runs on: the device, the library that multiplies matrices, and versions."""

import ctypes
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version

import numpy as np
from thinc.api import NumpyOps, Ops, get_current_ops, get_ops, require_gpu, set_current_ops
from threadpoolctl import threadpool_info

from hardsplit.core.hashing import digest
from hardsplit.store.fingerprints import package_fingerprint

_LIBRARIES = ("spacy", "thinc", "numpy", "numba", "python-crfsuite")
# With all that they import, these make a trial's corpora, its model and its predictions.
_TRAINING_MODULES = (
    "hardsplit.components",
    "hardsplit.formats.spacy_docs.encoding",
    "hardsplit.learners.spacy_model",
    "hardsplit.learners.spacy_training",
    "hardsplit.remedies",
    "hardsplit.remedies.labelled_target",
    "hardsplit.scoring.counts",
    "hardsplit.speedups.sharing",
)
# Floats per vector register in each x86 kernel. OpenBLAS's older kernels and all others count 0.
_BLIS_WIDTHS = {
    "sandybridge": 8,
    "haswell": 8,
    "zen": 8,
    "zen2": 8,
    "zen3": 8,
    "skx": 16,
    "knl": 16,
}
_OPENBLAS_WIDTHS = {"haswell": 8, "zen": 8, "skylakex": 16, "cooperlake": 16, "sapphirerapids": 16}


def library_versions(others: Iterable[str] = ()) -> dict[str, str]:
    """The versions of the libraries that every training uses, and of those `others` installed."""
    versions = {}
    for library in (*_LIBRARIES, *others):
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    return versions


@cache
def environment_fingerprint() -> str:
    """The libraries, and the part of hardsplit that trains."""
    return digest(library_versions(), package_fingerprint(*_TRAINING_MODULES))


def cpu_kernels() -> str:
    """Kernels round differently, so another one changes a score as another seed does."""
    found = np.show_config(mode="dicts")["SIMD Extensions"].get("found", ())
    blas = f"BLIS {blis_kernel()}, NumPy {numpy_kernel()}"
    return ", ".join([type(get_ops("cpu")).__name__, blas, *found[-1:]])


@contextmanager
def backend(gpu: int = -1, *, fastest: bool = True) -> Iterator[None]:
    """Models made within this run on GPU `gpu`, or on the CPU, if `fastest` with its best BLAS."""
    previous = get_current_ops()
    try:
        if gpu >= 0:
            require_gpu(gpu)
        elif fastest:
            set_current_ops(cpu_ops())
        yield
    finally:
        set_current_ops(previous)


def cpu_ops() -> Ops:
    """thinc's operations, with the faster of BLIS and NumPy's BLAS."""
    ops = get_ops("cpu")
    # Another class, such as thinc-apple-ops's for Accelerate, is already made for this machine.
    if type(ops) is NumpyOps and prefers_numpy(blis_kernel(), numpy_kernel()):
        return NumpyOps(use_blis=False)
    return ops


def prefers_numpy(blis: str | None, numpy: str | None) -> bool:
    """Whether NumPy's kernel beats BLIS's.

    Names decide and not a timed race: the two round differently, so a race would make scores
    depend on the machine's load.
    """
    if numpy is None:
        return False
    if blis == "generic" or numpy == "accelerate":
        return True
    if blis is None:
        return numpy in _OPENBLAS_WIDTHS
    return _OPENBLAS_WIDTHS.get(numpy, 0) > _BLIS_WIDTHS.get(blis, 0)


@cache
def blis_kernel() -> str | None:
    """The kernel that thinc's BLIS picked for this CPU, if the build lets us ask."""
    try:
        library = ctypes.CDLL(import_module("blis.cy").__file__)
        library.bli_arch_string.restype = ctypes.c_char_p
        return str(library.bli_arch_string(library.bli_arch_query_id()).decode())
    except (ImportError, OSError, AttributeError):
        return None


@cache
def numpy_kernel() -> str | None:
    """The kernel or library behind NumPy's products, or None if it has no optimised one."""
    name = np.show_config(mode="dicts")["Build Dependencies"]["blas"]["name"]
    if name == "accelerate":
        return "accelerate"
    # SciPy may have loaded a BLAS of its own.
    for library in sorted(threadpool_info(), key=lambda each: "numpy" not in each["filepath"]):
        if library["user_api"] == "blas":
            return str(library.get("architecture") or library["internal_api"]).lower()
    return None
