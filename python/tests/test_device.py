"""Arrays on the GPU. It needs NumPy alone, and tests with whichever frameworks are installed."""

import importlib
import importlib.util
import sys
import unittest

import numpy as np
from numpy.testing import assert_array_equal

import rollcast

LAKE = rollcast.load("frozenlake")
FIELDS = ("state", "next_state", "reward", "terminated", "truncated")


@unittest.skipIf(rollcast.cuda_obstacle(), "no GPU")
class DeviceArrays(unittest.TestCase):
    def setUp(self):
        self.gpu = rollcast.Context("cuda")
        self.expected = rollcast.rollout(
            LAKE, envs=300, steps=20, record=True, context=rollcast.Context("cpu")
        ).trajectories

    def framework(self, name):
        if not importlib.util.find_spec(name.partition(".")[0]):
            self.skipTest(f"{name} is not installed")
        return importlib.import_module(name)

    def replay(self, to_device, to_host):
        stepper, twin = rollcast.Stepper(LAKE, 300, context=self.gpu), rollcast.Stepper(LAKE, 300)
        actions = self.expected.action.astype(np.int64)
        for own, expected in [(stepper.step(to_device(row)), twin.step(row)) for row in actions]:
            for name in FIELDS:
                assert_array_equal(to_host(getattr(own, name)), getattr(expected, name))

    def test_a_record_stays_on_the_device(self):
        own = rollcast.rollout(LAKE, envs=300, steps=20, record=True, context=self.gpu).trajectories
        self.assertEqual((own.state.__dlpack_device__(), own.state.shape), ((2, 0), (20, 300)))
        for name in FIELDS:
            assert_array_equal(getattr(own, name).numpy(), getattr(self.expected, name))

    def test_host_actions(self):
        self.replay(np.asarray, np.asarray)

    def test_its_own_arrays_go_back_in_through_dlpack(self):
        drawn = []
        for context in (self.gpu, rollcast.Context("cpu")):
            state = rollcast.Stepper(LAKE, 300, context=context).step([1] * 300).state
            drawn.append(rollcast.Sampler(LAKE, context=context).draw(state, [2] * 300).next_state)
        assert_array_equal(drawn[0].numpy(), drawn[1])

    def test_torch_on_a_stream_of_its_own(self):
        torch = self.framework("torch")
        with torch.cuda.stream(torch.cuda.Stream()):
            self.replay(lambda a: torch.tensor(a).cuda(), lambda a: torch.from_dlpack(a).cpu())

    def test_jax(self):
        jnp = self.framework("jax.numpy")
        self.replay(jnp.asarray, lambda array: np.asarray(jnp.from_dlpack(array)))

    def test_cupy(self):
        cupy = self.framework("cupy")
        self.replay(cupy.asarray, lambda array: cupy.from_dlpack(array).get())


if __name__ == "__main__":  # For scripts/gpu-check, to which no GPU is a failure.
    if obstacle := rollcast.cuda_obstacle():
        sys.exit(obstacle)
    unittest.main(testRunner=unittest.TextTestRunner(sys.stdout))
