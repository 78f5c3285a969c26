"""A fault gives a clear message, and leaves the old file whole and no other."""

import resource
import signal
import subprocess
import time

from program import InAFolder, command, limits_memory, run

ENDLESS = ("rollout", "frozenlake", "--steps", "1e12")


class Faults(InAFolder):
    def old_file(self, name):
        (self.folder / name).write_text("old")
        return self.folder / name

    def expect_only(self, old):
        self.assertEqual((self.files(), old.read_text()), ([old.name], "old"))
        old.unlink()

    def start_writing(self, out, **settings):
        process = subprocess.Popen(
            command(*ENDLESS, "--out", out), stderr=subprocess.PIPE, text=True, **settings
        )
        self.addCleanup(process.kill)
        while len(self.files()) < 2 and process.poll() is None:
            time.sleep(0.002)
        return process

    def test_an_interrupt(self):
        for stop, name in [(signal.SIGINT, "log.csv"), (signal.SIGTERM, "log.npz")]:
            old = self.old_file(name)
            process = self.start_writing(
                old, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
            )
            process.send_signal(stop)
            self.assertIn("rollcast: interrupted", process.communicate()[1])
            self.assertEqual(process.returncode, -stop)
            self.expect_only(old)

    def test_a_hang_up_stays_ignored_under_nohup(self):
        process = self.start_writing(
            self.old_file("log.csv"),
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN),
        )
        process.send_signal(signal.SIGHUP)
        process.terminate()
        process.communicate()
        self.assertEqual(process.returncode, -signal.SIGTERM)

    def test_a_full_disk(self):
        done = run(*ENDLESS, "--out", "/dev/full")
        self.assertEqual(done.returncode, 1)
        self.assertIn("/dev/full: writing failed: No space left on device", done.stderr)
        for name in ("log.csv", "log.npz"):
            old = self.old_file(name)
            done = run(
                *ENDLESS,
                *("--out", old),
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6)),
            )
            self.assertEqual(done.returncode, 1)
            self.assertIn(f"{name}: writing failed: File too large", done.stderr)
            self.expect_only(old)

    @limits_memory
    def test_running_out_of_memory(self):
        # The environments alone fit, so it is not refused beforehand.
        old = self.old_file("log.npz")
        done = run(
            *("rollout", "frozenlake", "--envs", "5e6", "--threads", 1, "--out", old),
            *("--backend", "cpu"),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (3 * 10**8, 3 * 10**8)),
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn("rollcast: out of host memory", done.stderr)
        self.expect_only(old)
