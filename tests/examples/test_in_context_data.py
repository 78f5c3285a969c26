"""The example's data set, held against the rules of the dark room. EXAMPLE names the program."""

import array
import io
import os
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

SIZE, TASKS, CONTEXT = 3, 27, 100
MOVES = [(1, 0), (-1, 0), (0, 1), (0, -1), (0, 0)]


def moved(cell, action):
    place = zip(divmod(cell, SIZE), MOVES[action], strict=True)
    row, column = (min(max(at + by, 0), SIZE - 1) for at, by in place)
    return row * SIZE + column


def distance(cell, other):
    return abs(cell // SIZE - other // SIZE) + abs(cell % SIZE - other % SIZE)


def rows(archive, name, kind, length):
    content = archive.read(f"{name}.npy")
    values = array.array(kind, content[content.index(b"\n") + 1 :]).tolist()
    return [values[i : i + length] for i in range(0, len(values), length)]


def data_set(model, *discount):
    """The archive that the example writes, and what it says on standard error."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tasks.npz")
        command = [os.environ["EXAMPLE"], model, path, *discount]
        said = subprocess.run(command, check=True, capture_output=True, text=True).stderr
        return zipfile.ZipFile(io.BytesIO(path.read_bytes())), said


class InContextData(unittest.TestCase):
    def test_a_task_is_the_same_in_any_data_set(self):
        whole, part = data_set("garnet:instances=9")[0], data_set("garnet:first=4,instances=5")[0]
        for name, length in [("query_state", 1), ("context_state", CONTEXT)]:
            self.assertEqual(rows(whole, name, "I", length)[4:], rows(part, name, "I", length))

    def test_labels_are_for_the_models_own_discount_if_it_has_one(self):
        own = Path(__file__).parents[1] / "io/fixtures/model_v1.npz"
        with zipfile.ZipFile(own) as model:
            self.assertEqual(
                rows(data_set(own)[0], "discount", "d", 1), rows(model, "discount", "d", 1)
            )
        self.assertEqual(rows(data_set("garnet")[0], "discount", "d", 1), [[0.95]])

    def test_labels_that_teach_nothing_are_pointed_out_and_a_discount_mends_them(self):
        self.assertIn("optimal in 20 of 20", data_set("keytodoor:instances=20")[1])
        archive, said = data_set("keytodoor:instances=20", "0.9")
        self.assertEqual(said, "")
        self.assertFalse(any(map(all, rows(archive, "optimal_actions", "B", len(MOVES)))))

    def test_labels_lead_to_the_goal_that_the_context_shows(self):
        archive, _ = data_set(f"darkroom:size={SIZE},instances={TASKS}")
        tasks = list(
            zip(
                rows(archive, "context_state", "I", CONTEXT),
                rows(archive, "context_action", "I", CONTEXT),
                rows(archive, "context_next_state", "I", CONTEXT),
                rows(archive, "context_reward", "f", CONTEXT),
                rows(archive, "query_state", "I", 1),
                rows(archive, "optimal_actions", "B", len(MOVES)),
                strict=True,
            )
        )
        self.assertEqual(len(tasks), TASKS)
        goals_seen = set()
        for states, actions, next_states, rewards, (query,), optimal in tasks:
            self.assertEqual(next_states, list(map(moved, states, actions)))
            for goal in {cell for cell, paid in zip(next_states, rewards, strict=True) if paid}:
                goals_seen.add(goal)
                left = [distance(moved(query, action), goal) for action in range(len(MOVES))]
                self.assertEqual(optimal, [steps == min(left) for steps in left])
        self.assertEqual(len(goals_seen), SIZE * SIZE)


if __name__ == "__main__":
    unittest.main()
