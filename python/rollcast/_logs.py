"""Makes a Log of columns in memory, through the reader that checks a file's."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from ._arrays import host_array
from ._core import InvalidArgument, Log, Mdp


def from_columns(
    columns: Any, *, model: Mdp | None = None, states: int = 0, actions: int = 0
) -> Log:
    arrays: dict[str, Any] = {name: np.asarray(columns[name]) for name in columns if name != "file"}
    if "episode" in arrays:
        arrays["episode"] = np.unique(arrays["episode"], return_inverse=True)[1]
    if model is None:
        # Listing the numbers keeps them as they are, even where the log skips some.
        for kind, least, used in [
            ("state", states, ["state", "next_state"]),
            ("action", actions, ["action"]),
        ]:
            if seen := [host_array(arrays[name]).max(initial=0) for name in used if name in arrays]:
                arrays[f"{kind}_names"] = np.arange(max(least, int(max(seen)) + 1)).astype(str)
    with tempfile.TemporaryDirectory() as folder:
        np.savez(file := Path(folder, "log.npz"), **arrays)
        try:
            return Log.load(file, model=model)
        except InvalidArgument as error:
            raise InvalidArgument(str(error).replace(str(file), "the log")) from None
