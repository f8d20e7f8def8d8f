"""Macro variables: a global table, and one more for each macro that is running."""

import re

from pydiscrim.diagnostics import ScriptError

LONGEST_VALUE = 65534


class Symbols:
    def __init__(self) -> None:
        self.scopes: list[dict[str, str]] = [{}]
        self.spoilt: dict[str, str] = {}  # Why a variable has no value.

    def get(self, name: str) -> str | None:
        key = name.upper()
        for scope in reversed(self.scopes):
            if key in scope:
                return scope[key]
        return None

    def set(self, name: str, value: str, default_scope: int = -1) -> None:
        """Change the innermost variable of that name, or else make one."""
        key = _key(name)
        if len(value) > LONGEST_VALUE:
            raise ScriptError(f"Macro variable {key} would pass {LONGEST_VALUE:,} characters.")
        holders = (scope for scope in reversed(self.scopes) if key in scope)
        next(holders, self.scopes[default_scope])[key] = value

    def put(self, name: str, value: str) -> None:
        """As CALL SYMPUT: a new variable goes to the innermost table that is not empty."""
        self.set(name, value, max(i for i, scope in enumerate(self.scopes) if scope or not i))

    def spoil(self, name: str, reason: str) -> None:
        """Forget a value that a skipped or failed step would have replaced."""
        self.spoilt[name.upper()] = reason
        for scope in self.scopes:
            scope.pop(name.upper(), None)

    def declare(self, name: str, *, local: bool) -> None:
        self.scopes[-1 if local else 0].setdefault(_key(name), "")


def _key(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", name := name.strip(), re.ASCII):
        raise ScriptError(f"{name[:40] or 'A blank'} is not a name for a macro variable.")
    return name.upper()
