"""The command line under the mpirun that MPIRUN names."""

import csv
import os
import unittest

from program import InAFolder, results, run

MPIRUN = os.environ.get("MPIRUN")
FAMILY = "garnet:states=8,instances=5"
TIMED = {"seconds", "setup_seconds", "per_second", "ranks"}


def mpirun(ranks):
    # Shared memory is enough on one machine, and starts soonest.
    local = ("--mca", "btl", "self,vader", "--mca", "pml", "ob1")
    return (MPIRUN, "--allow-run-as-root", "--oversubscribe", *local, "-n", str(ranks))


@unittest.skipUnless(MPIRUN, "the build found no MPI")
class Mpi(InAFolder):
    def expect_same(self, spread, alone):
        if isinstance(alone, dict):
            self.assertEqual(spread.keys() - TIMED, alone.keys() - TIMED)
            for key in alone.keys() - TIMED:
                self.expect_same(spread[key], alone[key])
        elif isinstance(alone, list):
            for pair in zip(spread, alone, strict=True):
                self.expect_same(*pair)
        elif isinstance(alone, float):
            self.assertAlmostEqual(spread, alone, delta=1e-12 * max(1, abs(alone)))
        else:
            self.assertEqual(spread, alone)

    def compare(self, *arguments, writes=False, sizes=(2, 3)):
        file = self.folder / "out.csv"
        arguments += ("--out", file) if writes else ()
        alone = results(*arguments)
        expected = file.read_text() if writes else None
        for ranks in sizes:
            with self.subTest(arguments=arguments, ranks=ranks):
                file.unlink(missing_ok=True)
                spread = results(*arguments, launcher=mpirun(ranks), timeout=60)
                self.assertEqual(spread.get("ranks", 1), ranks)
                self.expect_same(spread, alone)
                self.assertEqual(file.read_text() if writes else None, expected)

    def rows(self, pattern):
        files = sorted(self.folder.glob(pattern))
        return [row for file in files for row in csv.DictReader(file.read_text().splitlines())]

    def test_results_and_files_are_those_of_one_process(self):
        self.compare("rollout", "frozenlake", "--envs", 100, "--steps", 50)
        self.compare("rollout", FAMILY, "--envs", 5, "--steps", 50)
        self.compare("evaluate", "frozenlake", "--episodes", 1001, writes=True)
        self.compare("evaluate", FAMILY, "--horizon", 9, "--policy", "optimal")
        self.compare("dagger", "frozenlake", "--repeats", 2, writes=True, sizes=(1, 2, 3))
        self.compare("bandit", "bernoulli", "--runs", 50, "--rounds", 99, writes=True)
        self.compare("learn", "riverswim", "--runs", 2, "--steps", 999, writes=True)

    def test_each_rank_writes_its_own_steps_under_numbers_of_its_own(self):
        for arguments, key in [
            (("rollout", "frozenlake", "--envs", 7, "--steps", 30, "--out"), "env"),
            (("learn", FAMILY, "--horizon", 9, "--runs", 5, "--steps", 30, "--history"), "env"),
            (("bandit", "bernoulli", "--runs", 7, "--rounds", 30, "--history"), "run"),
        ]:
            results(*arguments, self.folder / "whole.csv")
            results(*arguments, self.folder / "part.csv", launcher=mpirun(3), timeout=60)
            self.assertEqual(self.files()[:-1], [f"part.{rank}-of-3.csv" for rank in range(3)])
            whole, parts = self.rows("whole.csv"), self.rows("part.*")
            episodes = [{row.pop("episode", 0) for row in rows} for rows in (whole, parts)]
            self.assertEqual(len(episodes[0]), len(episodes[1]))
            for rows in (whole, parts):
                rows.sort(key=lambda row, key=key: row[key])
            self.assertEqual(parts, whole)

    def test_an_error_on_one_rank_ends_all_with_its_message(self):
        (self.folder / "log.1-of-3.csv").mkdir()
        endless = ("rollout", "frozenlake", "--steps", "1e12", "--out", self.folder / "log.csv")
        done = run(*endless, launcher=mpirun(3), timeout=60)
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertEqual(done.stderr.count("rollcast: "), 1)
        self.assertRegex(done.stderr, "rollcast: rank 1: .*log.1-of-3.csv: cannot be written")
        self.assertEqual(self.files(), ["log.1-of-3.csv"])

    def test_a_command_that_does_not_spread_is_refused_once(self):
        done = run("solve", "frozenlake", launcher=mpirun(2), timeout=60)
        self.assertEqual(done.returncode, 2)
        self.assertEqual(done.stderr.count("solve does not spread over ranks"), 1)

    def in_shell(self, ranks, script, *arguments):
        """`script` has the command as "$@", and its rank as $R."""
        shell = ("sh", "-c", f"R=$OMPI_COMM_WORLD_RANK; {script}", "sh")
        return run(*arguments, launcher=(*mpirun(ranks), *shell), cwd=self.folder, timeout=60)

    def test_a_disk_that_fills_for_one_rank_leaves_every_old_file(self):
        names = ["log.0-of-2.npz", "log.1-of-2.npz"]
        for name in names:
            (self.folder / name).write_text("old")
        # Each column fits, so it fails only as the archive is put together.
        script = '[ $R = 0 ] || ulimit -f 16000; exec "$@"'
        done = self.in_shell(2, script, "rollout", "taxi", "--out", "log.npz")
        self.assertIn("rank 1: log.1-of-2.npz: writing failed", done.stderr)
        self.assertEqual([(self.folder / name).read_text() for name in self.files()], ["old"] * 2)

    def test_ranks_that_read_different_files_are_refused(self):
        for rank in (0, 1):
            results("convert", FAMILY, "--out", self.folder / f"{rank}.npz", "--seed", rank)
        done = self.in_shell(2, 'exec "$@" $R.npz', "rollout")
        self.assertIn("rank 1 has another model than rank 0", done.stderr)

    def test_a_script_can_run_jobs_of_its_own(self):
        for ranks, setting in [(1, ""), (2, "export ROLLCAST_MPI=0;")]:
            done = self.in_shell(ranks, setting + '"$@" && "$@"', "solve", "taxi", "--json")
            self.assertEqual((done.returncode, done.stdout.count('"value"')), (0, 2 * ranks))
