"""The `%%sas` cell magic, which `%load_ext pydiscrim` switches on."""

from typing import Any

from pydiscrim.api.result import Result
from pydiscrim.api.scripts import Workspace
from pydiscrim.data.frames import from_frame


def load_ipython_extension(shell: Any) -> None:
    workspace = Workspace({})

    def sas(line: str, cell: str) -> Result:
        """Run the cell as SAS. WORK lasts between cells; `%%sas a b` adds DataFrames to it."""
        for name in line.split():
            if name not in shell.user_ns:
                raise NameError(f"%%sas names {name}, but the notebook has no such DataFrame.")
            workspace.add(name, from_frame(shell.user_ns[name]))
        return workspace.run(cell)

    shell.register_magic_function(sas, "cell", "sas")
