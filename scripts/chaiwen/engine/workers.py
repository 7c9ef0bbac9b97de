"""The pool as a long run uses it: recorded, within a budget, paced, patient with the service, and open to `stop`."""

from collections.abc import Callable
from pathlib import Path

from chaiwen.engine.budget import Metered
from chaiwen.engine.patience import Patient
from chaiwen.engine.pause import note_pause
from chaiwen.engine.pool import Pool
from chaiwen.engine.settings import Settings
from chaiwen.engine.stopping import Stoppable
from chaiwen.engine.usage import UsageLog
from chaiwen.engine.window import Window


class Workers(Stoppable):
    """The caller holds the library's lock. `say` gets a sentence for the author when a pause begins or ends."""

    def __init__(self, root: Path, settings: Settings, budget: float | None, say: Callable[[str], None]) -> None:
        def tell(pause: str) -> None:
            note_pause(root, pause)
            say(pause or "模型服务恢复了，接着做。")

        note_pause(root, "")
        window = Window(settings)
        pool = Pool(settings.most_jobs, settings.timeout, window.narrow)
        self._metered = Metered(pool, UsageLog(root), settings, budget)
        super().__init__(Patient(self._metered, window, settings.wait, tell), root)

    @property
    def usd(self) -> float:
        """What the calls so far have reported."""
        return self._metered.usd
