"""A seeded history of deliveries, the user's edits and all else that changes files, with the truth about each change.

Every line has a name of its own (`v12`), so that a hunk's rows can be traced whatever a formatter has done to them.
"""

import itertools
import random
import re
import shlex
import subprocess
from collections import Counter

from support.repos import commit_all, git, write
from support.sessions_at_work import Session, skill, tick

SKILLS, FILES = ("alpha", "beta", "gamma"), ("src/a.py", "src/b.py", "c.py")
WORDS = ["price", "total", "order", "basket", "refund", "stock", "ledger", "invoice", "carrier", "parcel"]
FORMAT = r"""sed -i -E -e 's/=([^ ])/ = \1/; s/,([^ ])/, \1/g' -e "s/'/\"/g" """
STEPS = {"deliver": 6, "edit": 8, "reformat": 2, "commit": 2, "pull": 2, "stash": 2, "worktree": 3, "rename": 0.5}


class History:
    def __init__(self, seed, root, hooks):
        self.chance, self.root, self.hooks, self.numbers = random.Random(seed), root, hooks, itertools.count(1)
        self.owner, self.touched, self.steps = {}, set(), []  # by line
        self.edits, self.others = {}, 0  # the user's, by (sign, line); and how many lines anyone else changed
        for name in SKILLS:
            skill(root, name)
        write(root / FILES[0], self._lines(6, None))
        write(root / ".gitignore", ".claude/worktrees/\n")
        commit_all(root)

    def live(self, length):
        for name in ["deliver", *self.chance.choices(list(STEPS), list(STEPS.values()), k=length)]:
            self.steps.append(name)
            tick()
            getattr(self, name)(self.root)
        return self

    def score(self, hunks):
        rows = {(row[0], _name(row)): hunk["skill"] for hunk in hunks for row in hunk["diff"].split("\n")}
        mine = {line for _, line in self.edits}
        right = sum(rows.get(edit) == owner for edit, owner in self.edits.items())
        wrongly_mine = {line for _, line in rows} - mine
        return Counter(edits=len(self.edits), right=right, others=self.others, wrongly_mine=len(wrongly_mine))

    def deliver(self, tree):
        name, file, session = self.chance.choice(SKILLS), self.chance.choice(FILES), Session(tree, self.hooks)
        session.prompt().load(name)
        if self.chance.random() < 0.3:  # it asks first
            session.stop("Shall I go ahead?").prompt("yes")
        if self.chance.random() < 0.2:
            session.load("abstract:author-plan-file")
        if (tree / file).exists():
            anchor = self.chance.choice((tree / file).read_text().splitlines(True))
            session.edit(file, anchor, anchor + self._lines(self.chance.randint(3, 6), name))
        else:
            session.write(file, self._lines(self.chance.randint(4, 8), name))
        if self.chance.random() < 0.2:
            self.others += self._unformatted(tree)
            session.bash("make format", self._format(tree))
        if self.chance.random() < 0.15 and (picked := self._pick(tree)):
            self.others += 1
            session.bash(f"sed -i 's/{picked[2]}\\b/& # checked/' {picked[0].relative_to(tree)}")
        session.stop()

    def edit(self, tree):
        if not (picked := self._pick(tree)):
            return
        file, line, name = picked
        lines, how = file.read_text().splitlines(True), self.chance.choice(["reword", "reword", "delete", "insert"])
        below = _name("".join(lines[lines.index(line) + 1 :][:1]))
        new = "" if how == "delete" else re.sub(r"[a-z]+\(", "checked(", line)
        key = ("-", name)
        if how == "insert" and self.owner.get(below) == self.owner[name] and below not in self.touched:
            added = self._lines(1, None)
            new, key = line + added, ("+", _name(added))
            self.touched.update([below, _name(added)])
        file.write_text(file.read_text().replace(line, new))
        self.edits[key] = self.owner[name]

    def reformat(self, tree):
        self.others += self._unformatted(tree)
        subprocess.run(self._format(tree), shell=True, check=True, cwd=tree)

    def commit(self, tree):
        commit_all(tree, "Work")

    def pull(self, tree):
        self.commit(tree)
        other = tree.parent / f"other{next(self.numbers)}"
        git(tree, "clone", "-q", ".", str(other))
        if picked := self._pick(other, delivered=False):
            picked[0].write_text(
                picked[0].read_text().replace(picked[1], picked[1].replace("(", "_all(") + self._lines(1, None))
            )
        git(other, "commit", "-qam", "Theirs", "--allow-empty", "--author", "Other <other@example.org>")
        self.edit(tree)
        self.commit(tree)
        command = f"git pull -q --no-edit {self.chance.choice(['--rebase', '--no-rebase'])} {other} main"
        self.others += 2 * bool(picked) * self._do(tree, command, "git merge --abort || git rebase --abort")

    def stash(self, tree):
        if git(tree, "status", "--porcelain"):
            self.others += 1
            self._do(tree, "git stash -q -u")
            if self.chance.random() < 0.5:
                Session(tree, self.hooks).prompt().stop()
            self._do(tree, "git stash pop -q")

    def worktree(self, tree):
        self.commit(tree)
        branch = f"work{next(self.numbers)}"
        linked = self.chance.choice([tree / ".claude/worktrees", tree.parent]) / branch
        git(tree, "worktree", "add", "-q", "-b", branch, str(linked))
        before = dict(self.edits)
        for step in self.chance.choice([["deliver"], ["edit"], ["deliver", "edit"], ["deliver", "commit", "edit"]]):
            tick()
            getattr(self, step)(linked)
        self.commit(linked)
        there = self.edits.keys() - before.keys()
        if self.chance.random() < 0.4:
            self.chance.choice([self.edit, self.deliver])(tree)
            self.commit(tree)
        if not self._do(tree, f"git merge -q --no-edit {branch}", "git merge --abort"):
            self.edits = {key: owner for key, owner in self.edits.items() if key not in there}
        git(tree, "worktree", "remove", str(linked))
        git(tree, "branch", "-qD", branch)

    def rename(self, tree):
        self.root = tree.rename(tree.with_name(f"renamed{next(self.numbers)}"))

    def _do(self, tree, command, give_up="false"):
        """By the user or by the agent. Returns whether it worked."""
        failed = tree.parent / "failed"
        script = f"{command} || {{ touch {shlex.quote(str(failed))}; {give_up}; }}"
        failed.unlink(missing_ok=True)
        tick()
        if self.chance.random() < 0.5:
            Session(tree, self.hooks).prompt().bash(command, script).stop()
        else:
            subprocess.run(script, shell=True, check=True, cwd=tree, capture_output=True)
        return not failed.exists()

    def _lines(self, count, owner):
        lines = [f"v{next(self.numbers)}={'{}({},{!r})'.format(*self.chance.sample(WORDS, 3))}\n" for _ in range(count)]
        self.owner.update((_name(line), owner) for line in lines)
        return "".join(lines)

    def _files(self, tree):
        return [tree / name for name in FILES if (tree / name).exists()]

    def _format(self, tree):
        return FORMAT + shlex.join(map(str, self._files(tree)))

    def _unformatted(self, tree):
        return sum("'" in file.read_text() for file in self._files(tree))  # each file counts once

    def _pick(self, tree, delivered=True):
        """A line that nobody has changed yet."""
        lines = [(file, line, _name(line)) for file in self._files(tree) for line in file.read_text().splitlines(True)]
        free = [each for each in lines if each[2] not in self.touched and (self.owner[each[2]] or not delivered)]
        picked = self.chance.choice(free) if free else None
        self.touched.update(picked[2:] if picked else ())
        return picked


def _name(line):
    return "".join(re.findall(r"v\d+", line)[:1])
