"""The websocket over which Discord tells a bot what people do."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from tests.process.stand_in import payloads

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, RECONNECT = 0, 1, 2, 6, 7
INVALID_SESSION, HELLO, HEARTBEAT_ACK = 9, 10, 11


@dataclass
class Session:
    shard_count: int
    socket: web.WebSocketResponse
    transport: asyncio.Transport
    events: list[dict] = field(default_factory=list)

    async def dispatch(self, name, data):
        self.events.append({"op": DISPATCH, "s": len(self.events) + 1, "t": name, "d": data})
        with suppress(ConnectionError):  # It is sent again if the bot resumes.
            await self.socket.send_json(self.events[-1])


class Gateway:
    def __init__(self):
        self.sessions = {}
        self.greetings = 0
        """How often a bot has identified or resumed."""

    def session_for(self, guild_id):
        shard_count = next(reversed(self.sessions.values())).shard_count
        return self.sessions[(guild_id >> 22) % shard_count]

    async def serve(self, request):
        socket = web.WebSocketResponse(timeout=0)
        await socket.prepare(request)
        with suppress(ConnectionError):
            await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41_250}})
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._hear(request, socket, **frame.json())
        return socket

    async def _hear(self, request, socket, op, d):
        if op == HEARTBEAT:
            await socket.send_json({"op": HEARTBEAT_ACK})
        elif op == IDENTIFY:
            shard, shard_count = d["shard"]
            session = self.sessions[shard] = Session(shard_count, socket, request.transport)
            await session.dispatch("READY", payloads.ready(d["shard"], f"ws://{request.host}/"))
            self.greetings += 1
        elif op == RESUME:
            session = self.sessions[int(d["session_id"])]
            session.socket, session.transport = socket, request.transport
            for missed in session.events[d["seq"] or 0 :]:
                await socket.send_json(missed)
            await session.dispatch("RESUMED", {})
            self.greetings += 1
