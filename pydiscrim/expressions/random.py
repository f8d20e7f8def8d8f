"""Random numbers. RANUNI and RANNOR give SAS's own stream; RAND has its laws, not its values."""

import math
import random
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

from pydiscrim.diagnostics import Log
from pydiscrim.expressions.catalog import Function
from pydiscrim.expressions.numeric import by_distribution, strict

_MULTIPLIER = 397_204_094
_MODULUS = 2**31 - 1


class Stream:
    """The first seed starts it, and later ones are ignored. A seed of 0 or less is arbitrary."""

    def __init__(self, log: Log) -> None:
        self.state = 0
        self._log = log
        self._twister: random.Random | None = None

    def uniform(self, seed: float) -> float:
        if not self.state:
            self.state = (
                int(seed) if 1 <= seed < _MODULUS else random.SystemRandom().randrange(1, _MODULUS)
            )
        self.state = self.state * _MULTIPLIER % _MODULUS
        return self.state / _MODULUS

    def normal(self, seed: float) -> float:
        radius = math.sqrt(-2 * math.log(self.uniform(seed)))
        return radius * math.cos(2 * math.pi * self.uniform(seed))

    def twister(self, seed: float = 0) -> random.Random:
        if self._twister is None:
            message = "RAND draws from the right distribution, but not the numbers that SAS draws."
            self._log.note(message, None, "RANUNI and RANNOR give SAS's own numbers.")
            self._twister = random.Random(int(seed) if seed >= 1 else None)
        return self._twister


def _category(uniform: float, chances: Sequence[float]) -> float:
    return 1.0 + sum(total < uniform for total in accumulate(chances))


_LAWS: dict[str, Callable[..., float]] = {
    "UNIF": lambda source, low=0, high=1: source.uniform(low, high),
    "NORM": lambda source, mean=0, sd=1: source.gauss(mean, sd),
    "BERN": lambda source, chance: source.random() < chance,
    "CHIS": lambda source, df: source.gammavariate(df / 2, 2),
    "EXPO": lambda source, scale=1: scale * source.expovariate(1),
    "INTE": lambda source, a, b=1: source.randint(*sorted((int(a), int(b)))),
    "T": lambda source, df: source.gauss() / math.sqrt(source.gammavariate(df / 2, 2) / df),
    "TABL": lambda source, *chances: _category(source.random(), chances),
}
_rand = strict(by_distribution("RAND", _LAWS)).call


def _drawn(draw: Callable[..., Any], parameters: str = "n") -> Function:
    return Function(draw, parameters, needs="stream")


FUNCTIONS = {
    "RANUNI": _drawn(Stream.uniform),
    "UNIFORM": _drawn(Stream.uniform),
    "RANNOR": _drawn(Stream.normal),
    "NORMAL": _drawn(Stream.normal),
    "RANTBL": _drawn(lambda stream, seed, *p: _category(stream.uniform(seed), p), "nn*"),
    "RAND": _drawn(lambda stream, *arguments: _rand(stream.twister(), *arguments), "s|n*"),
}
