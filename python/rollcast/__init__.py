"""Tabular MDPs and bandits, stepped, solved and imitated in parallel on CPUs and GPUs.

`rollcast.gym` needs Gymnasium and `rollcast.plot` Matplotlib, so each is imported on first use.
"""

import importlib
from typing import TYPE_CHECKING

from ._core import *  # noqa: F403
from ._core import _version
from ._models import family as family
from ._models import load as load
from ._models import spec as spec

__version__ = _version()

if TYPE_CHECKING:
    from . import gym as gym
    from . import plot as plot
else:

    def __getattr__(name: str) -> object:
        if name in ("gym", "plot"):
            return importlib.import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
