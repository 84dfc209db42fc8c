"""Know people by their front, and keep posts as spans for a destination, not as Discord's text."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_FRONT_OF_SERVER = "CASE server_id WHEN 0 THEN 'terminal' ELSE 'discord' END"
_FRONT_OF_GAME = "(SELECT front FROM game WHERE game.id = game_id)"

_OWED = sa.text("""
    SELECT post.id, game_id, kind, text, CAST(mentions AS TEXT) AS mentions, ping,
        post.channel_id, front, due_person,
        EXISTS (
            SELECT 1 FROM post AS later
            WHERE later.channel_id = post.channel_id AND later.game_id = post.game_id
                AND later.kind = 'PROMPT' AND later.id > post.id
        ) AS is_superseded
    FROM post JOIN game ON game.id = game_id
""")
_NAME = sa.text("SELECT name FROM seat WHERE game_id = :game AND person = :person")
_REWRITE = sa.text("""
    UPDATE post SET destination = :destination, kind = :kind, spans = :spans, person = :person
    WHERE id = :id
""")

_LINE = re.compile(r"(?P<mark>-# |- )?(?P<rest>.*)")
_SPAN = re.compile(
    r"\*\*(?P<strong>(?:\\.|[^\\*])+)\*\*|`/(?P<command>[^`]+)`|`(?P<code>[^`]+)`"
    r"|<@(?P<mention>\d+)>|<t:(?P<time>\d+):(?P<style>\w)>|(?P<text>(?:\\.|[^\\*`<])+|.)"
)
_ESCAPE = re.compile("\\\\(.)|\u200b")


def upgrade() -> None:
    _rename_servers()
    _add_fronts()
    _convert_people()
    _convert_proposals()
    _convert_posts()


def _rename_servers() -> None:
    op.drop_index("ix_game_guild_id", "game")
    for table in ("game", "post", "person"):
        op.alter_column(table, "guild_id", new_column_name="server_id")
    op.create_index("ix_game_server_id", "game", ["server_id", "status"])


def _add_fronts() -> None:
    op.add_column("game", sa.Column("front", sa.String()))
    op.execute(f"UPDATE game SET front = {_FRONT_OF_SERVER}")
    with op.batch_alter_table("game") as batch:
        batch.alter_column("front", nullable=False)


def _convert_people() -> None:
    op.drop_index("ix_seat_user_id", "seat")
    _put_on_front("game", "front", creator_id="creator", due_user_id="due_person")
    _put_on_front("person", _FRONT_OF_SERVER, user_id="person")
    for table in ("seat", "step", "plan", "note"):
        _put_on_front(table, _FRONT_OF_GAME, user_id="person")
    op.create_index("ix_seat_person", "seat", ["person"])
    # On Discord, 0 stood for a creator who had been erased. At the terminal it is the host.
    op.execute("UPDATE game SET creator = '' WHERE creator = 'discord@0'")


def _put_on_front(table: str, front: str, **new_names: str) -> None:
    with op.batch_alter_table(table) as batch:
        for old in new_names:
            batch.alter_column(old, type_=sa.String())
    for old, new in new_names.items():
        op.alter_column(table, old, new_column_name=new)
        op.execute(f"UPDATE {table} SET {new} = {front} || '@' || {new} WHERE {new} IS NOT NULL")


def _convert_proposals() -> None:
    op.alter_column("game", "motions", new_column_name="proposals")
    database = op.get_bind()
    game = sa.table("game", sa.column("id"), sa.column("proposals", sa.JSON))
    stored = sa.text("SELECT id, front, CAST(proposals AS TEXT) FROM game")
    for game_id, front, text in database.execute(stored).all():
        proposals = {}
        with suppress(ValueError, TypeError, AttributeError):  # A damaged game stays as it is.
            proposals = {
                proposal: [f"{front}@{user}" for user in users]
                for proposal, users in json.loads(text).items()
            }
        if proposals:
            database.execute(game.update().where(game.c.id == game_id).values(proposals=proposals))


def _convert_posts() -> None:
    database = op.get_bind()
    op.alter_column("post", "shot", new_column_name="picture")
    for column in ("destination", "spans", "person"):
        op.add_column("post", sa.Column(column, sa.String()))
    for post in database.execute(_OWED).all():
        database.execute(_REWRITE, _converted(post))
    op.drop_index("ix_post_channel_id", "post")
    with op.batch_alter_table("post") as batch:
        for column in ("channel_id", "text", "mentions"):
            batch.drop_column(column)
        for column in ("destination", "spans"):
            batch.alter_column(column, nullable=False)
    op.create_index("ix_post_destination", "post", ["destination"])


def _converted(post: Any) -> dict[str, object]:
    kind, text, person = post.kind, post.text, None
    pinged = re.findall(r"\d+", post.mentions)
    if kind != "STORY" and pinged:
        person = f"{post.front}@{pinged[0]}"
    elif kind != "STORY":
        # It names nobody, so it is for whoever is due. A later prompt inherits only its ping.
        person = post.due_person if post.ping else None
        if post.is_superseded:
            kind, text = "PROMPT", ""
    is_direct = person and kind in ("DIRECT", "ALERT")
    spans = list(_spans(text, partial(_mention, post, pinged)))
    return {
        "id": post.id,
        "destination": person if is_direct else f"{post.front}#{post.channel_id}",
        "kind": kind,
        "spans": json.dumps(spans, ensure_ascii=False, separators=(",", ":")),
        "person": person,
    }


def _mention(post: Any, pinged: list[str], user: str) -> object:
    name = op.get_bind().scalar(_NAME, {"game": post.game_id, "person": f"{post.front}@{user}"})
    return ["Mention", name or "Player", [post.front, user], user not in pinged]


def _spans(text: str, mention: Callable[[str], object]) -> Iterator[object]:
    for index, line in enumerate(text.split("\n")):
        found = _LINE.fullmatch(line)
        assert found
        inline = [_span(each, mention) for each in _SPAN.finditer(found["rest"])]
        if index:
            yield "\n"
        if found["mark"]:
            yield ["Note" if found["mark"] == "-# " else "Item", inline]
        else:
            yield from inline


def _span(found: re.Match[str], mention: Callable[[str], object]) -> object:
    if found["mention"]:
        return mention(found["mention"])
    if found["time"]:
        time = datetime.fromtimestamp(int(found["time"]), UTC)
        return ["When", time.isoformat(), found["style"] == "R"]
    if found["strong"]:
        return ["Strong", _ESCAPE.sub(r"\1", found["strong"])]
    if found["text"]:
        return _ESCAPE.sub(r"\1", found["text"])
    return ["Code", found["code"]] if found["code"] else ["Command", found["command"]]
