"""A formula is written once, and drawn as SAS's three-line art or set as MathML.

In the markup `^` raises and `_` lowers the next character or `{group}`, `~` puts a bar on the
next letter, and `[text]` stands under the word before it.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

_SCRIPT = r"(\{[^}]*\}|.)"
_ATOM = re.compile(rf"(~?)([A-Za-z]+|\d*\.?\d+|.)(?:\[([^\]]*)\])?(?:\^{_SCRIPT})?(?:_{_SCRIPT})?")
_SYMBOLS = {"SUM": "∑", "PROD": "∏", "'": "′", "-": "−"}


class Formula(NamedTuple):
    heading: str
    equations: Sequence[str]
    art: Sequence[str] = ()  # For a drawing that the markup cannot make.

    def drawing(self) -> list[str]:
        """Lines of one width."""
        lines = list(self.art) or [line for one in self.equations for line in ("", *_draw(one))][1:]
        return [line.ljust(max(map(len, lines))) for line in lines]

    def mathml(self) -> str:
        return "".join(f'<math display="block">{_set(one)}</math>' for one in self.equations)


@lru_cache(64)  # Each BY group draws the same ones.
def _draw(equation: str) -> list[str]:
    lines = ["", "", ""]
    for bar, base, under, raised, lowered in _ATOM.findall(equation):
        cells = (("_" * len(bar), raised), (base, ""), (under, lowered))
        parts = [first.ljust(len(base)) + script.strip("{}") for first, script in cells]
        widest = max(map(len, parts))
        lines = [line + part.ljust(widest) for line, part in zip(lines, parts, strict=True)]
    return [line for line in lines if line.strip()]


def _set(equation: str) -> str:
    from html import escape

    elements = []
    for bar, base, under, raised, lowered in _ATOM.findall(re.sub(r" {3,}", "\t", equation)):
        if base in _SYMBOLS or not base[-1].isalnum():
            element = f'<mo stretchy="false">{escape(_SYMBOLS.get(base, base))}</mo>'
        else:
            element = f"<mi>{base}</mi>" if base.isalpha() else f"<mn>{base}</mn>"
        if base.isspace():
            element = f'<mspace width="{2 if base == chr(9) else 0.15}em"/>'
        if bar:
            element = f'<mover accent="true">{element}<mo>¯</mo></mover>'
        if base == "'":
            lowered = under
        elif under and base in _SYMBOLS:
            element = f"<munder>{element}<mrow>{_set(under.strip())}</mrow></munder>"
        scripts = [
            f"<mrow>{_set(script.strip('{}'))}</mrow>" for script in (lowered, raised) if script
        ]
        tag = "m" + "sub" * bool(lowered) + "sup" * bool(raised)
        elements.append(f"<{tag}>{element}{''.join(scripts)}</{tag}>" if scripts else element)
    return "".join(elements)
