"""The example's data set, held against the rules of the dark room. EXAMPLE names the program."""

import array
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


class InContextData(unittest.TestCase):
    def test_labels_lead_to_the_goal_that_the_context_shows(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "tasks.npz")
            model = f"darkroom:size={SIZE},instances={TASKS}"
            subprocess.run([os.environ["EXAMPLE"], model, path], check=True)
            with zipfile.ZipFile(path) as archive:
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
