"""Puts the checks around one world's stages, passes, edits, restores and moves of the window.

It only wraps that world's own objects, and only reads them. So other worlds pay nothing, and no
result changes. A copy of the world is not watched until it is given to `validated` itself.
"""

from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace

from pixelcore.core.grid.moves import corners
from pixelcore.errors import PixelcoreError
from validator import border
from validator.agreement import Agreement
from validator.changes import COMMANDS, STAGES
from validator.chemistry import PASSES
from validator.ledger import amounts, require_balance
from validator.sleep import WakefulCopy
from validator.violation import Violation


def validated(world, *, every=1):
    """Gives the world, which from now on raises a `Violation` where it breaks a promise.

    The ledger is always kept. A long test can have the slower checks on only `every` so many ticks.
    A world with history must come here before its first edit, or a rewind replays one unannounced.
    """
    Watcher(world._session, every)
    return world


class Watcher:
    def __init__(self, session, every):
        with session as sim:
            self._sim, self._session, self._every = sim, session, every
            self._agreement, self._wakeful = Agreement(sim), WakefulCopy(sim)
            self._open("the start")
            for stage, calls in sim.parts.work.items():
                calls.insert(0, partial(self._before_stage, stage))
                calls.append(partial(self._after_stage, stage))
            for caller in filter(None, (sim.automaton, sim.automaton._recipes)):
                kernels = vars(caller._kernels)
                passes = {n: partial(self._pass, n, kernels[n]) for n in PASSES if n in kernels}
                caller._kernels = SimpleNamespace(**kernels | passes)
            session.submit = partial(self._submit, session.submit)
            sim.restore = partial(self._restore, sim.restore)
            if streamer := session.backing.streamer:
                streamer.move = partial(self._move, streamer.move)
            self._check()

    @property
    def _thorough(self):
        return self._sim.tick % self._every == 0

    def _before_stage(self, stage, tick):
        self._begin(f"the stage {stage}", STAGES[stage](self._sim) if stage in STAGES else [])
        if self._thorough:
            self._wakeful.before(stage)

    def _after_stage(self, stage, tick):
        self._check()
        if self._thorough:
            with self._naming_the_culprit():
                self._wakeful.after(stage, tick)

    def _pass(self, name, kernel, *args):
        self._balance()
        changes = PASSES[name](self._sim)
        self._begin(f"the pass {name}", [])
        result = kernel(*args)
        with self._naming_the_culprit():
            self._changes = changes() if callable(changes) else changes
        return result

    def _submit(self, submit, command, /, *args, **kwargs):
        # History records what it is given, so the edits that it replays are checked too.
        return submit(partial(self._edit, command), *args, **kwargs)

    def _edit(self, command, sim, /, *args, **kwargs):
        changes = COMMANDS[command](sim, *args, **kwargs) if command in COMMANDS else []
        self._begin(f"the edit {command.__name__}", changes)
        try:
            return command(sim, *args, **kwargs)
        except PixelcoreError:
            self._changes = []
            raise
        finally:
            self._check()

    def _restore(self, restore, tree):
        restore(tree)
        self._open("a restore")
        self._check()

    def _move(self, move, tick, new, arrivals):
        sim, archive = self._sim, self._session.backing.archive
        leaving = corners(sim.grid.window, apart_from=new)
        before, changes = border.holdings(sim, arrivals.values()), border.dropped(sim)
        move(tick, new, arrivals)
        self._open("a move of the window")
        with self._naming_the_culprit():
            require_balance(before, border.holdings(sim, map(archive.get, leaving)), changes)
        self._check()

    def _open(self, culprit):
        """Starts from the amounts as they are."""
        self._amounts = amounts(self._sim)
        self._begin(culprit, [])

    def _begin(self, culprit, changes):
        self._culprit, self._changes = culprit, changes

    def _balance(self):
        before, self._amounts = self._amounts, amounts(self._sim)
        changes, self._changes = self._changes, []
        if changes or before.items() != self._amounts.items():
            with self._naming_the_culprit():
                require_balance(before, self._amounts, changes)

    def _check(self):
        self._balance()
        if self._thorough:
            with self._naming_the_culprit():
                self._agreement.check()

    @contextmanager
    def _naming_the_culprit(self):
        try:
            yield
        except Violation as violation:
            raise Violation(f"tick {self._sim.tick}, {self._culprit}: {violation}") from None
