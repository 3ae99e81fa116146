"""thinc's Adam, computed in blocks that stay in the CPU's cache."""

from typing import Any

import numpy as np
from thinc.api import NumpyOps, Optimizer

_BLOCK = 32_768


class BlockAdam(Optimizer):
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
        arrays: list[Any] = [weights.ravel(), gradient.ravel(), self.mom1[key], self.mom2[key]]
        norm = float(np.linalg.norm(arrays[1])) if self.grad_clip else 0.0
        rate = self.learn_rate * lr_scale
        decay = 1 - rate * self.L2
        rate *= ((1 - b2**step) / (1 - b2)) ** 0.5 * (1 - b1) / (1 - b1**step)
        eps = self.eps / (1 - b2) ** 0.5
        for start in range(0, weights.size, _BLOCK):
            w, g, m1, m2 = (array[start : start + _BLOCK] for array in arrays)
            if norm > self.grad_clip:
                g *= self.grad_clip / norm
            m1 *= b1
            m1 += g
            g *= g
            m2 *= b2
            m2 += g
            np.sqrt(m2, out=g)
            g += eps
            np.divide(m1, g, out=g)
            g *= rate
            w -= g
            w *= decay
            g.fill(0)
        if self.averages is not None:
            if key not in self.averages:
                self.averages[key] = np.zeros_like(weights)
            NumpyOps().update_averages(self.averages[key], weights, step)
        return weights, gradient


def faster_optimizer(optimizer: Optimizer) -> Optimizer:
    """A `BlockAdam` with the settings of a new optimizer, if that is thinc's plain Adam."""
    if (
        type(optimizer) is not Optimizer
        or optimizer.use_radam
        or not (optimizer.b1 > 0 and optimizer.b2 > 0)
        or (optimizer.L2 and not optimizer.L2_is_weight_decay)
        or optimizer.schedules.keys() - {"learn_rate", "grad_clip"}
    ):
        return optimizer
    faster = BlockAdam(optimizer.learn_rate)
    for name in Optimizer.__slots__:
        setattr(faster, name, getattr(optimizer, name))
    return faster


def _is_plain(array: Any) -> bool:
    return isinstance(array, np.ndarray) and array.dtype == "f" and array.flags.c_contiguous
