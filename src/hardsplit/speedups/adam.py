"""thinc's Adam, in one pass over each table."""

from typing import Any

import numpy as np
from thinc.api import NumpyOps, Optimizer

from hardsplit.core.compiled import Array, compiled

_TINY = 1e-30  # smaller moments would become denormal numbers, which some CPUs are slow on


class FusedAdam(Optimizer):
    """The same update as thinc's, with clipping and weight decay folded into one sweep.

    `mom1` and `mom2` hold the moments divided by `1 - b1` and `1 - b2`.
    """

    def __call__(
        self, key: tuple[int, str], weights: Any, gradient: Any, *, lr_scale: float = 1.0
    ) -> Any:
        """Update one table of weights in place, and clear its gradient."""
        if not (_is_plain(weights) and _is_plain(gradient)):
            return super().__call__(key, weights, gradient, lr_scale=lr_scale)
        self.nr_update[key] += 1
        step, b1, b2 = self.nr_update[key], self.b1, self.b2
        if key not in self.mom1:
            self.mom1[key], self.mom2[key] = np.zeros((2, weights.size), dtype="f")
        flat = gradient.ravel()
        norm = float(flat @ flat) ** 0.5 if self.grad_clip else 0.0
        rate = self.learn_rate * lr_scale
        decay = 1 - rate * self.L2
        rate *= ((1 - b2**step) / (1 - b2)) ** 0.5 * (1 - b1) / (1 - b1**step)
        eps = self.eps / (1 - b2) ** 0.5
        clip = self.grad_clip / norm if norm > self.grad_clip else 1.0
        settings = np.array([clip, b1, b2, eps, rate, decay, _TINY], "f")
        _sweep(weights.ravel(), flat, self.mom1[key], self.mom2[key], settings)
        if self.averages is not None:
            if key not in self.averages:
                self.averages[key] = np.zeros_like(weights)
            NumpyOps().update_averages(self.averages[key], weights, step)
        return weights, gradient


@compiled
def _sweep(weights: Array, gradient: Array, mom1: Array, mom2: Array, settings: Array) -> None:
    clip, b1, b2, eps, rate, decay, tiny = settings
    for i in range(len(weights)):
        own = gradient[i] * clip
        first, second = mom1[i] * b1 + own, mom2[i] * b2 + own * own
        mom1[i] = first if abs(first) > tiny else np.float32(0)
        mom2[i] = second if second > tiny else np.float32(0)
        weights[i] = (weights[i] - rate * first / (np.sqrt(second) + eps)) * decay
        gradient[i] = 0


def faster_optimizer(optimizer: Optimizer) -> Optimizer:
    """A `FusedAdam` with the settings of a new optimizer, if that is thinc's plain Adam."""
    if (
        type(optimizer) is not Optimizer
        or optimizer.use_radam
        or not (optimizer.b1 > 0 and optimizer.b2 > 0)
        or (optimizer.L2 and not optimizer.L2_is_weight_decay)
        or optimizer.schedules.keys() - {"learn_rate", "grad_clip"}
    ):
        return optimizer
    faster = FusedAdam(optimizer.learn_rate)
    for name in Optimizer.__slots__:
        setattr(faster, name, getattr(optimizer, name))
    return faster


def _is_plain(array: Any) -> bool:
    return isinstance(array, np.ndarray) and array.dtype == "f" and array.flags.c_contiguous
