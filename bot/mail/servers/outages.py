"""Waiting out a fault, which is logged when it begins and when it ends."""

import asyncio
import logging

log = logging.getLogger(__name__)

_FIRST_WAIT_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 60


class Outage:
    """One failure is none: servers drop idle connections as a matter of course."""

    def __init__(self, work: str) -> None:
        self._work = work
        self._wait = _FIRST_WAIT_SECONDS
        self.is_on = False

    async def wait_after(self, fault: Exception) -> None:
        if self._wait > _FIRST_WAIT_SECONDS and not self.is_on:
            self.is_on = True
            log.warning("%s must wait, and I will keep trying: %s", self._work, fault)
        else:
            log.debug("%s failed: %s", self._work, fault)
        await asyncio.sleep(wait := self._wait)
        self._wait = min(2 * wait, _LONGEST_WAIT_SECONDS)

    def end(self) -> None:
        if self.is_on:
            log.info("%s works again", self._work)
        self._wait, self.is_on = _FIRST_WAIT_SECONDS, False
