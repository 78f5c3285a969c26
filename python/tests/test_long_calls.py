import multiprocessing
import os
import signal
import threading
import unittest

import rollcast

LAKE = rollcast.load("frozenlake")


def digest(seed):
    return rollcast.rollout(LAKE, envs=8192, steps=500, seed=seed).digest


class LongCalls(unittest.TestCase):
    def test_another_thread_runs_meanwhile_and_ctrl_c_stops_the_call(self):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        with self.assertRaises(KeyboardInterrupt):
            rollcast.rollout(LAKE, envs=4096, steps=2**31)

    def test_progress_rises(self):
        heard = []
        context = rollcast.Context("cpu", threads=1, progress=heard.append)
        rollcast.rollout(LAKE, envs=4096, steps=200_000, context=context)
        self.assertGreater(len(heard), 1)
        self.assertEqual([0, *heard, 1], sorted([0, *heard, 1]))

    def test_a_forked_child_works_after_its_parent_used_threads(self):
        expected = [digest(0), digest(1)]
        with multiprocessing.get_context("fork").Pool(2) as pool:
            self.assertEqual(pool.map_async(digest, [0, 1]).get(60), expected)
