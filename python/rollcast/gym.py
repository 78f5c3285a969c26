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


class Env(gymnasium.Env[int, int]):
    """One environment. Unless every action is always available, `info` has an `action_mask`."""

    def __init__(self, mdp: Mdp) -> None:
        if mdp.instances > 1:
            raise ValueError("the model has several instances; expected one, or a VectorEnv")
        self.mdp = mdp
        self.observation_space, self.action_space = _spaces(mdp)
        self._complete = mdp.complete
        self._stepper: Stepper | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[int, Info]:
        super().reset(seed=seed)
        if seed is None and self._stepper is not None:
            step = self._stepper.reset()
        else:
            own_seed = _drawn_seed(self.np_random) if seed is None else seed
            self._stepper = Stepper(self.mdp, seed=own_seed, auto_reset="never")
            step = self._stepper.current()
        seen = step.observation if self.mdp.observations else step.state
        return int(seen[0]), self._info(self._stepper)

    def step(self, action: int) -> tuple[int, float, bool, bool, Info]:
        stepper = self._stepper
        if stepper is None:
            raise gymnasium.error.ResetNeeded("expected a reset before the first step")
        seen, reward, terminated, truncated = stepper.step_one(action)
        return seen, reward, terminated, truncated, {} if self._complete else self._info(stepper)

    def _info(self, stepper: Stepper) -> Info:
        return {} if self._complete else {"action_mask": stepper.action_mask()[0].view(np.int8)}


class VectorEnv(gymnasium.vector.VectorEnv[Array, Array, Array]):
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
        self._stepper = self._make_stepper(_drawn_seed(self.np_random))
        self._last = self._stepper.current()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """One seed serves all environments, each with draws of its own."""
        mask = (options or {}).get("reset_mask")
        if seed is None:
            self._last = self._stepper.reset(mask)
        elif mask is None or np.all(mask):
            super().reset(seed=seed)
            self._stepper = self._make_stepper(seed)
            self._last = self._stepper.current()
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

    def _make_stepper(self, seed: int) -> Stepper:
        auto_reset = _AUTO_RESETS[self.autoreset_mode]
        return Stepper(
            self.mdp, self.num_envs, seed=seed, auto_reset=auto_reset, context=self._context
        )

    def _seen(self, step: Step) -> Array:
        return np.array(step.observation if self.mdp.observations else step.state, dtype=np.int64)

    def _info(self) -> Info:
        if self.mdp.complete:
            return {}
        mask = np.asarray(self._stepper.action_mask()).view(np.int8)
        return {"action_mask": mask, "_action_mask": np.ones(self.num_envs, dtype=bool)}
