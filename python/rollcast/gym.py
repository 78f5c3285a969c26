"""Gymnasium's interfaces to a model. They hand over NumPy arrays; for a GPU's, use a Stepper."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._core import Context, Mdp, Step, Stepper

Array = NDArray[Any]
Info = dict[str, Any]

_AUTO_RESETS = {
    AutoresetMode.NEXT_STEP: "next_step",
    AutoresetMode.SAME_STEP: "same_step",
    AutoresetMode.DISABLED: "never",
}


def _spaces(mdp: Mdp) -> tuple[Any, Any]:
    return Discrete(mdp.observations or mdp.states), Discrete(mdp.actions)


def _drawn_seed(random: np.random.Generator) -> int:
    return int(random.integers(2**63))


class _Seeded:
    """Pickles and copies its stepper, as the seed and the state that make it again."""

    _seed: int
    _stepper: Stepper

    def _start(self, seed: int) -> None:
        raise NotImplementedError

    def __getstate__(self) -> Info:
        return vars(self) | {"_stepper": self._stepper.save(), "_last": None}

    def __setstate__(self, state: Info) -> None:
        vars(self).update(state)
        self._start(self._seed)
        self._stepper.restore(state["_stepper"])


class Env(_Seeded, gymnasium.Env[int, int]):
    """One environment. Unless every action is always available, `info` has an `action_mask`."""

    def __init__(self, mdp: Mdp) -> None:
        if mdp.instances > 1:
            raise ValueError("the model has several instances; expected one, or a VectorEnv")
        self.mdp = mdp
        self.observation_space, self.action_space = _spaces(mdp)
        self._complete = mdp.complete
        self._needs_reset = True
        self._start(0)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[int, Info]:
        super().reset(seed=seed)
        if seed is None and not self._needs_reset:
            step = self._stepper.reset()
        else:
            self._start(_drawn_seed(self.np_random) if seed is None else seed)
            step = self._stepper.current()
        self._needs_reset = False
        seen = step.observation if self.mdp.observations else step.state
        return int(seen[0]), self._info()

    def step(self, action: int) -> tuple[int, float, bool, bool, Info]:
        if self._needs_reset:
            raise gymnasium.error.ResetNeeded("expected a reset before the first step")
        seen, reward, terminated, truncated = self._stepper.step_one(action)
        return seen, reward, terminated, truncated, {} if self._complete else self._info()

    def _start(self, seed: int) -> None:
        self._seed, self._stepper = seed, Stepper(self.mdp, seed=seed, auto_reset="never")

    def _info(self) -> Info:
        return (
            {} if self._complete else {"action_mask": self._stepper.action_mask()[0].view(np.int8)}
        )


class VectorEnv(_Seeded, gymnasium.vector.VectorEnv[Array, Array, Array]):
    """`num_envs` environments, a multiple of the instances, in any of the three autoreset modes."""

    def __init__(
        self,
        mdp: Mdp,
        num_envs: int,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        context: Context | None = None,
    ) -> None:
        self.mdp = mdp
        self.num_envs = num_envs
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space, self.single_action_space = _spaces(mdp)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._context = context
        self._on_gpu = context is not None and context.backend == "cuda"
        self._start(_drawn_seed(self.np_random))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """One seed serves all environments, each with draws of its own."""
        mask = (options or {}).get("reset_mask")
        if seed is None:
            self._last = self._stepper.reset(mask)
        elif mask is None or np.all(mask):
            super().reset(seed=seed)
            self._start(seed)
        else:
            raise ValueError("a seed is for all environments; expected no reset_mask with it")
        return self._seen(self._last), self._info()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        step = self._stepper.step(actions, self._last)
        if self._on_gpu:
            self._stepper.synchronize()
        terminated, truncated = np.array(step.terminated), np.array(step.truncated)
        info = self._info()
        if (
            self.autoreset_mode == AutoresetMode.SAME_STEP
            and (ended := terminated | truncated).any()
        ):
            last = step.next_observation if self.mdp.observations else step.next_state
            final = np.full(self.num_envs, None)
            final[ended] = np.asarray(last)[ended]
            info |= {
                "final_obs": final,
                "_final_obs": ended,
                "final_info": {},
                "_final_info": ended,
            }
        return (
            self._seen(step),
            np.array(step.reward, dtype=np.float64),
            terminated,
            truncated,
            info,
        )

    def _start(self, seed: int) -> None:
        auto_reset = _AUTO_RESETS[self.autoreset_mode]
        self._seed = seed
        self._stepper = Stepper(
            self.mdp, self.num_envs, seed=seed, auto_reset=auto_reset, context=self._context
        )
        self._last = self._stepper.current()

    def _seen(self, step: Step) -> Array:
        return np.array(step.observation if self.mdp.observations else step.state, dtype=np.int64)

    def _info(self) -> Info:
        if self.mdp.complete:
            return {}
        mask = np.asarray(self._stepper.action_mask()).view(np.int8)
        return {"action_mask": mask, "_action_mask": np.ones(self.num_envs, dtype=bool)}
