"""People at a game's page, who find things by role and name, and use one kind of input each."""

import asyncio
import re
from time import monotonic
from typing import ClassVar
from urllib.parse import urlsplit

from playwright.async_api import expect

from tests.process.stand_in import PATIENCE

PATIENCE_MS = PATIENCE * 1000 // 3
"""Less than a long poll lasts, so that no page passes by waiting for its next."""

_NO_SERVER = re.compile(r"net::ERR_(\w*CONNECT|EMPTY_RESPONSE)|status of 502")
"""The browser's own note of a request that got no answer, as when a test stops the server."""
_MOST_REQUESTS, _PERIOD = 200, 10
_MOST_KEYS = 80


class Visitor:
    device: ClassVar = {"viewport": {"width": 1440, "height": 900}}

    def __init__(self, page, url):
        self.page, self._origin = page, urlsplit(url)[:2]
        self.presses = 0
        self.faults = []
        """Errors and warnings, which include breaches of the policy, and requests to elsewhere."""
        self._asked_at = []
        self.status = page.get_by_role("status")
        self.log = page.get_by_role("log", include_hidden=True)
        self.words = page.get_by_role("group", name="Your move")
        self.bar = page.get_by_role("contentinfo")
        self.box = page.get_by_role("textbox", name="Type a move")
        self.steps = page.get_by_role("group", name="Steps")
        self.slider = page.get_by_role("slider", name="History")
        self.notes = page.get_by_role("region", name="Notes")
        self.ghost_tiles = page.locator("#beneath-cities > g:first-child > use")
        self.confirm = self.button("Confirm")
        page.context.on("request", self._note_request)
        page.on("console", self._note_message)
        page.on("pageerror", lambda error: self.faults.append(error.stack))

    @classmethod
    async def at(cls, browser, url):
        context = await browser.new_context(**cls.device, ignore_https_errors=True)
        context.set_default_timeout(PATIENCE_MS)
        visitor = cls(await context.new_page(), url)
        await visitor.page.goto(url)
        return visitor

    def button(self, name):
        """The button whose name starts with those words."""
        name = re.compile(rf"^{re.escape(name)}(?!\w)")
        return self.page.get_by_role("button", name=name).and_(self.page.locator("button"))

    def hex(self, name):
        """The hex whose name starts with that city or label."""
        name = re.compile(rf"^{re.escape(name)}([,.]|$)")
        return self.page.get_by_role("button", name=name).and_(self.page.locator("svg *"))

    def tab(self, name):
        return self.page.get_by_role("navigation").get_by_role("button", name=name)

    async def open(self, name):
        await self.use(self.tab(name))
        await expect(self.tab(name)).to_have_attribute("aria-pressed", "true")

    def excuse_requests_to(self, url):
        """Allow for having followed a link to another server."""
        expected = f"Asked for {'://'.join(urlsplit(url)[:2])}/"
        self.faults[:] = [fault for fault in self.faults if not fault.startswith(expected)]

    async def sign_in(self):
        await self.press("Continue as")
        await expect(self.words).to_be_focused()

    async def press(self, *names):
        for name in names:
            await self.use(self.button(name))

    async def point(self, *names):
        for name in names:
            await self.use(self.hex(name))

    async def type(self, text):
        await self.use(self.box)
        await self.page.keyboard.type(text)
        await self.page.keyboard.press("Enter")
        await self.settled()

    async def use(self, element):
        # No person is quick enough to meet the limit on requests, but a test could be.
        if len(self._asked_at) > _MOST_REQUESTS:
            await asyncio.sleep(self._asked_at[-_MOST_REQUESTS] + _PERIOD - monotonic())
        await self._activate(element)
        self.presses += 1
        await self.settled()

    async def settled(self):
        await expect(self.page.locator("[aria-busy=true]")).to_have_count(0)

    async def sees(self, game):
        """Wait until the page shows a game's latest step."""
        latest = self.log.locator(f'[data-revision="{game.timeline.revision}"]')
        await expect(latest).to_be_attached()
        await self.settled()

    async def _activate(self, element):
        raise NotImplementedError

    def _note_request(self, request):
        self._asked_at.append(monotonic())
        if urlsplit(request.url.removeprefix("blob:"))[:2] != self._origin:
            self.faults.append(f"Asked for {request.url}")

    def _note_message(self, message):
        if message.type in ("error", "warning") and not _NO_SERVER.search(message.text):
            self.faults.append(message.text)


class Mouse(Visitor):
    async def _activate(self, element):
        await element.click()


class Thumb(Visitor):
    device: ClassVar = {
        "viewport": {"width": 390, "height": 844},
        "has_touch": True,
        "is_mobile": True,
    }

    async def _activate(self, element):
        await element.tap()

    async def slide(self, *strokes):
        """Move a finger along each stroke, all at once. A stroke is two points on the screen."""
        touch = await self.page.context.new_cdp_session(self.page)
        for step in range(9):
            points = [
                {"id": finger, "x": x + (to_x - x) * step / 8, "y": y + (to_y - y) * step / 8}
                for finger, ((x, y), (to_x, to_y)) in enumerate(strokes)
            ]
            kind = "touchMove" if step else "touchStart"
            await touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        await touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        await touch.detach()


class Keyboard(Visitor):
    """Reaches everything by Tab and the arrows: nothing is focused by script."""

    _WAY_TO = """target => {
        const here = document.activeElement;
        if (here === target) return null;
        if (target.tabIndex < 0 && here.dataset.hex) {
            const [from, to] = [here, target].map(hex => hex.dataset.hex);
            const rows = to.slice(1) - from.slice(1);
            if (rows > 0 || from[0] === to[0]) return rows > 0 ? "ArrowDown" : "ArrowUp";
            return from[0] < to[0] ? "ArrowRight" : "ArrowLeft";
        }
        const isAhead = here.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING;
        return isAhead ? "Tab" : "Shift+Tab";
    }"""

    async def _activate(self, element):
        target = await element.element_handle()
        for _ in range(_MOST_KEYS):
            if not (key := await target.evaluate(self._WAY_TO)):
                return await self.page.keyboard.press("Enter")
            await self.page.keyboard.press(key)
        raise AssertionError(f"The keyboard cannot reach {element}")
