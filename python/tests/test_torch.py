import importlib.util
import runpy
import unittest
from pathlib import Path

import rollcast


@unittest.skipUnless(importlib.util.find_spec("torch"), "PyTorch is not installed")
class Torch(unittest.TestCase):
    def test_a_network_learns_taxi(self):
        example = Path(__file__).parents[1] / "examples/torch_dagger.py"
        result = runpy.run_path(str(example))["result"]
        self.assertLess(result.gap, 0.5)

    def test_tensors_go_in_and_share_what_comes_out(self):
        import torch

        mdp = rollcast.load("frozenlake")
        step = rollcast.Stepper(mdp, 9).step(torch.ones(9, dtype=torch.long))
        self.assertEqual(torch.from_dlpack(step.state).data_ptr(), step.state.ctypes.data)
        uniform = torch.zeros(16, 4, requires_grad=True).softmax(1)
        self.assertAlmostEqual(rollcast.evaluate(mdp, uniform).value, rollcast.evaluate(mdp).value)
