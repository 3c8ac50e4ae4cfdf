"""Operations mixed with faults: whatever was acknowledged is there once."""

import random
import shutil
from collections import Counter

from tests.support.faults import back_up, flip_bit, killed_at, put_back, room_for
from tests.support.project import warning_of

# More with: pytest tests/workspace/test_faults_mixed.py --seeds 100
STEPS = 22


class Run:
    def __init__(self, project, seed):
        self.project, self.rng = project, random.Random(seed)
        self.labels = (f"label-{number}-end" for number in range(STEPS * 2))
        self.acknowledged, self.refused, self.history = set(), set(), []
        self.backup = back_up(project)
        # Damage to both copies of one event is past mending, so a flip is mended before the next.
        self.is_flipped = False

    def operate(self, killed=False, **options):
        label, project = next(self.labels), self.project
        is_prompt = self.rng.random() < 0.5
        arguments = ["hook", "claude", "prompt-submit"] if is_prompt else ["task", "add", label]
        options |= {"stdin": project.payload(prompt=label)}
        if killed:
            done = killed_at(project, self.rng.randint(1, 14), *arguments, **options)
        else:
            done = project.attempt(*arguments, **options)
        if done.returncode == 1 or (is_prompt and "NOT be recorded" in warning_of(done.stdout)):
            self.refused.add(label)
        elif done.returncode == 0:
            self.acknowledged.add(label)

    def kill(self):
        self.operate(killed=True)

    def full_disk(self):
        self.operate(**room_for(self.project.segment().stat().st_size + self.rng.randint(0, 900)))

    def kill_upkeep(self):
        arguments = self.rng.choice([["rebuild"], ["forget", "--match"]])
        killed_at(self.project, self.rng.randint(1, 20), *arguments, stdin="First")

    def take_backup(self):
        if not self.is_flipped:
            self.backup = back_up(self.project)

    def restore_backup(self):
        # A spooled prompt, or a write whose second copy failed, exists only in the store.
        self.project.run("rebuild")
        put_back(self.project, self.backup)

    def move(self):
        self._go_to(shutil.move)

    def copy(self):
        self._go_to(shutil.copytree)

    def flip(self):
        self.project.run("rebuild")
        copies = [self.project.segment(), *self.project.root.glob(".git/recover/log/*/*.jsonl")]
        place, bit = self.rng.randrange(10**6), self.rng.randrange(8)
        flip_bit(self.rng.choice(copies), place, bit, keep_time=self.rng.random() < 0.5)
        self.is_flipped = True

    def _go_to(self, transfer):
        root = self.project.root.with_name(f"place{len(self.history)}")
        transfer(self.project.root, root)
        self.project = self.project.beside(root.name)

    def step(self):
        faults = (
            self.kill,
            self.full_disk,
            self.kill_upkeep,
            self.take_backup,
            self.restore_backup,
        )
        chosen = self.rng.choice([*[self.operate] * 6, *faults, self.move, self.copy, self.flip])
        self.history.append(chosen.__name__)
        chosen()


def test_every_acknowledged_prompt_and_task_is_there_once(project, seed):
    project.prompt("First")
    run = Run(project, seed)
    for _ in range(STEPS):
        run.step()
    run.project.run("rebuild")
    assert run.project.json("verify")["ok"], run.history
    found = Counter([*run.project.prompts(), *(t["title"] for t in run.project.tasks().values())])
    assert set(found.values()) == {1}, run.history
    assert run.acknowledged <= found.keys(), run.history
    assert not run.refused & found.keys(), run.history
