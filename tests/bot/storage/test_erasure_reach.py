"""How far an erasure reaches: all free text, the files' bytes, and backups that are restored."""

import shutil
import sqlite3
import zlib
from contextlib import closing, suppress
from dataclasses import replace

import pytest
from msgspec import msgpack, structs
from sqlalchemy import JSON, Enum, LargeBinary, String, TypeDecorator

from bot.app import catch_up
from bot.commands import press
from bot.exports import read_record, verify
from bot.features import corrections, history, lobby, moderation, personal, position, seats
from bot.features.club.leagues import league as leagues
from bot.features.club.leagues.scoring import Adjustment
from bot.features.lobby import Terms
from bot.features.privacy import commands as privacy
from bot.features.privacy.naming import Naming
from bot.features.privacy.redaction import typed_columns
from bot.fronts.discord.identity import channel, person
from bot.fronts.mail.conversation import by_itself
from bot.fronts.mail.model import meet
from bot.game import posts
from bot.messages.message import Upload
from bot.messages.people import Newcomer
from bot.storage.database import Database
from bot.storage.erasures import Entry
from bot.storage.models import Row
from bot.table import Table
from engine import shipped_board
from engine.computer import Level
from tests.bot.storage.helpers import ANN, BO, contents, delivered, make_a_move, names, texts_owed

ZED = replace(ANN, person=person(2**62 + 987654321), name="Zed Quüx")
MO = replace(ANN, person=person(2**62 + 99), name="Morwenna", is_moderator=True)
ADDRESS = "florence@home.test"

ACCOUNTED_FOR = {
    "unpacked and swept": "game.past board.document league.board step.events "
    "post.spans post.buttons post.enclosure",
    "goes with its person": "seat.name lobby.name invitation.name queue_entry.name alias.name "
    "league_member.name game.creator game.due_person game.proposals post.destination "
    "person.time_zone former_holder.name league_organiser.name "
    "mail_contact.address mail_contact.last_message_id mail_contact.signature mail_key.question",
    "the game's own terms": "game.front game.ending game.pictured seat.computer seat.colour "
    "game.settings "
    "seat.waits step.action step.draws step.state post.picture plan.phase plan.orders sandbox.line "
    "review.findings queue_entry.front queue_entry.counts queue_entry.paces queue_entry.boards "
    "league.front league.holdup league_table.members league_table.told",
    "random, or a hash": "board.digest game.board game.secrets game.pin_shown post.nonce "
    "league.set_up mail_key.key mail_key.nonce mail_received.digest join_code.code "
    "mail_key.wording game.page sign_in.digest sign_in_link.digest "
    "mailbox.holder mailbox.folder erasure.id erasure.entry process.holder process.era",
    "the host's settings": "process.shards mailbox.junk_folder",
}


def test_no_column_escapes():
    """A `Typed` column is swept and a `person` is erased. Any other text needs a decision."""
    undecided = set()
    for row in Row.__subclasses__():
        for column in row.__table__.columns:
            kind = column.type.impl if isinstance(column.type, TypeDecorator) else column.type
            is_text = isinstance(kind, String | JSON | LargeBinary) and not isinstance(kind, Enum)
            if is_text and column.name not in ("person", *typed_columns(row)):
                undecided.add(str(column))

    assert undecided == set(" ".join(ACCOUNTED_FOR.values()).split())


async def columns_holding(address, *traces):
    def readable(value):
        if isinstance(value, bytes):
            with suppress(zlib.error):
                value = zlib.decompress(value)
            return value.decode(errors="ignore")
        return str(value)

    return {
        f"{name}.{column}"
        for name, rows in (await contents(address)).items()
        for row in rows
        for column, value in row.items()
        if any(trace.lower() in readable(value).lower() for trace in traces)
    }


def on_disk(folder, *traces):
    data = b"".join(file.read_bytes() for file in folder.glob("everest.*"))
    return [trace for trace in traces if trace.encode() in data]


def elsewhere(caller, number, **changes):
    return replace(caller, channel=channel(number), **changes)


async def begin(table, *people, title=None, board=None):
    await lobby.new(table, people[0], board=board, terms=Terms(title))
    for other in people[1:]:
        await lobby.join(table, other)
    await lobby.start(table, people[0], secret="test")


async def correct(table, reason, cash=20):
    preview = await corrections.preview(table, MO, f"Bo cash {cash}", reason)
    await press(table, MO, preview.controls[0][0].control)


async def record(table):
    return read_record((await history.export(table, BO)).attachment.data)


async def by_mail(table, name="Flo"):
    async with table.database.writing() as session:
        contact = await meet(session, ADDRESS, table.clock())
    return replace(ANN, person=contact.person, name=name)


@pytest.fixture
async def everywhere(table):
    """Zed is named wherever text is kept, also as Zebedee, which he was called at first."""
    flo, board = await by_mail(table), structs.replace(shipped_board("short"), name="Zed Quüx Hill")
    await begin(table, replace(ZED, name="Zebedee"), BO, flo, title="Zebedee's cup", board=board)
    await personal.notes(table, ZED, "my secret scheme")
    await personal.notes(table, BO, f"ZED QUÜX bids high, so ask <@{ZED.person.id}>")
    await correct(table, "Zed Quüx asked. ".ljust(200, "x"))
    await corrections.preview(table, MO, "Bo cash 3", "Zebedee again")
    await moderation.pause(table, MO, "Zed Quüx is ill")
    export = await history.export(table, flo)
    letters = [
        by_itself(None, flo.person, m).post for m in (export, await position.board(table, flo))
    ]

    async def fetch():
        return export.attachment.data

    people = [Newcomer(each.person, each.name) for each in (ANN, BO, MO)]
    await history.import_game(table, elsewhere(MO, 7), Upload("game.json", 1, fetch), people)
    await lobby.new(table, elsewhere(BO, 8), terms=Terms(guests=[Newcomer(ZED.person, ZED.name)]))
    async with table.database.writing() as session:
        await posts.insert(session, 1, 1, letters)
        terms = leagues.Terms("The Zed Quüx League", board, None, 0)
        league = await leagues.League.create(session, MO, terms, table.clock())
        await leagues.League.create(session, ZED, terms._replace(title="Cup"), table.clock())
        league.adjust(Adjustment(await league.admit(ZED.person, ZED.name), 3, "Zed Quüx hosted"))
    await begin(table, elsewhere(ZED, 9), elsewhere(BO, 9))
    await seats.replace_player(table, elsewhere(MO, 9), ZED.person, None, Level.EASY)
    return flo


@pytest.mark.parametrize("by_the_host", [False, True])
async def test_no_table_and_no_file_keeps_a_trace(
    table, address, command, tmp_path, everywhere, by_the_host
):
    traces = ("Quüx", "Zebedee", ZED.person.id, "my secret scheme")
    assert await columns_holding(address, *traces[:2]) == {
        "alias.name",
        "board.document",
        "draft.reason",
        "former_holder.name",
        "game.past",
        "game.title",
        "invitation.name",
        "league.board",
        "league.title",
        "league_adjustment.reason",
        "league_member.name",
        "league_organiser.name",
        "note.text",
        "post.enclosure",
        "post.spans",
        "seat.name",
        "step.events",
    }

    if by_the_host:
        assert (await command("erase", ZED.person.id, "--yes")).status == 0
    else:
        await privacy.erase_caller(table, replace(ZED, is_sure=True))

    assert await columns_holding(address, *traces) == set()
    assert on_disk(tmp_path, *traces) == []
    assert "Reason: “Someone asked." in str(await history.log(table, BO))
    assert "Someone bids high, so ask <@Someone>" in str(await personal.notes(table, BO))
    assert (await table.game(BO)).title == "Someone's cup"
    for game in (BO, elsewhere(BO, 7)):
        exported = read_record((await history.export(table, game)).attachment.data)
        assert (exported.board.name, len(verify(exported).corrections)) == ("Someone Hill", 1)


async def test_a_waiting_export_goes_out_whole_but_for_the_name(table, address, everywhere):
    await privacy.erase(table, ZED.person)

    enclosures = filter(None, (post["enclosure"] for post in (await contents(address))["post"]))
    export, picture = (msgpack.decode(each, type=posts.Enclosure).attachment for each in enclosures)
    waiting = read_record(export.data)
    assert [seat.name for seat in waiting.seats] == ["Someone", "Bo", "Flo"]
    assert verify(waiting).checked
    assert picture is None
    assert "The picture is left out" in "".join(await texts_owed(address))


async def test_a_reason_at_its_limit_can_still_be_exported(table):
    await begin(table, ANN, BO)
    await correct(table, "Ann asked. ".ljust(200, "x"))

    await privacy.erase(table, ANN.person)

    assert (await record(table)).steps[-1].reason == "… asked. " + "x" * 189


async def test_a_name_is_known_after_its_seat_has_gone_and_for_a_moderator(table, address):
    await begin(table, ZED, BO, title="Everest: Zed Quüx and Bo")
    await seats.replace_player(table, MO, ZED.name, Newcomer(ANN.person, ANN.name), None)
    await correct(table, "Morwenna's own slip")
    await delivered(table)

    for each in (ZED, MO):
        await privacy.erase(table, each.person)

    assert await columns_holding(address, "Quüx", "Morwenna") == set()


async def test_an_address_goes_from_other_peoples_text(table, address, command):
    await begin(table, BO, await by_mail(table))
    await personal.notes(table, BO, f"Write to {ADDRESS.title()}, not to a.{ADDRESS}.")

    await command("erase", "--address", ADDRESS, "--yes")

    assert f"Write to Someone, not to a.{ADDRESS}." in str(await personal.notes(table, BO))


@pytest.mark.parametrize("name", ["Red", "Khumbu", "pass", "Pass", "2", "Everest", "Yak"])
async def test_a_name_that_is_a_word_of_the_game_harms_nothing(table, address, name):
    text = "Pass 2 times, or pass. Red cube, red seat: Khumbu or Khumbu Icefall, Everest."
    await begin(table, replace(ZED, name=name), BO, title=f"{name} and Bo")
    for _ in range(4):
        await make_a_move(table, BO)
    await correct(table, text)
    await personal.notes(table, BO, text)
    before = await record(table)

    await privacy.erase(table, ZED.person)

    after = await record(table)
    assert structs.replace(after, seats=before.seats) == before
    assert verify(after).checked
    assert text in str(await personal.notes(table, BO))
    assert (await texts_owed(address))[0] == "Someone opens a game of Age of Steam: Everest."
    assert (await table.game(BO)).title == "Someone and Bo"


async def test_a_namesake_and_a_longer_name_keep_all_that_is_theirs(table, address):
    anna, lee, other = (
        replace(ANN, person=person(n), name=name)
        for n, name in enumerate(["Anna", "Ann Lee", "Ann"])
    )
    await begin(table, ANN, anna, lee, title="Ann, Anna, Ann Lee and Joann")
    await begin(table, elsewhere(other, 7), elsewhere(BO, 7), title="Ann's birthday")
    await lobby.new(table, elsewhere(BO, 8, server=2), terms=Terms("Ann from abroad"))

    await privacy.erase(table, ANN.person)

    titles = [game["title"] for game in (await contents(address))["game"]]
    assert titles == ["Someone, Anna, Ann Lee and Joann", "Ann's birthday", "Ann from abroad"]
    assert names(await table.game(2)) == ["Ann", "Bo"]
    assert "Ann Lee joins." in await texts_owed(address)


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        ("Max", "Max bids the max, says MAX_2", "Someone bids the max, says Someone_2"),
        ("Will", "Will will pass", "Someone will pass"),
        ("pass", "pass to @pass on pass's turn", "pass to @Someone on Someone's turn"),
        ("太郎", "太郎のゲーム", "Someoneのゲーム"),
        ("राम", "राम और रामायण", "Someone और रामायण"),
        ("a.*(", "ask a.*( or ab", "ask Someone or ab"),
        ("Rene", "Rene\u0301 and Rene", "Rene\u0301 and Someone"),
    ],
)
def test_where_a_text_names_somebody(name, text, left):
    assert Naming([], [name], [], "You will pass.", took_part=True).removed_from(text) == left


@pytest.mark.parametrize(
    ("name", "other", "title", "left"),
    [
        ("José", "Bo", "Jose, JOSÉ, Jose\u0301, Josef", "Someone, Someone, Someone, Josef"),
        ("José", "Jose", "José and Jose", "Someone and Jose"),
        ("✨ Zoë 🏔️", "Bo", "Zoë's cup, Zoe's rules", "Someone's cup, Someone's rules"),
        ("\U0001d419\U0001d41e\U0001d41d", "Bo", "Zed and Bo", "Someone and Bo"),
        ("Zed (he/him)", "Bo", "Zed and him", "Someone and him"),
        ("[Yaks] Zed", "[Yaks] Bo", "Yaks: Zed and Bo", "Yaks: Someone and Bo"),
        ("Zed 🏔️", "Zed", "Zed and Zed 🏔️", "Zed and Someone"),
    ],
)
async def test_a_name_goes_as_others_would_type_it(table, name, other, title, left):
    await begin(table, replace(ZED, name=name), replace(BO, name=other), title=title)

    await privacy.erase(table, ZED.person)

    assert (await table.game(BO)).title == left


async def test_a_reader_only_delays_the_wipe(table, file, tmp_path, monkeypatch):
    monkeypatch.setattr(privacy, "_SECONDS_TO_WIPE", 0)
    await begin(table, ZED, BO)
    await personal.notes(table, ZED, "my secret scheme")
    traces = ("Quüx", ZED.person.id, "my secret scheme")

    with closing(sqlite3.connect(file)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM note").fetchall()
        answer = await privacy.erase_caller(table, replace(ZED, is_sure=True))
        await personal.notes(table, BO, "The games go on")
        reader.rollback()
        assert "as soon as it is free" in str(answer)
        assert on_disk(tmp_path, *traces)
        await Table(table.database, table.settings).erasures.resume()  # Even after a restart.

        assert on_disk(tmp_path, *traces) == []


@pytest.fixture
async def restored(table, command, tmp_path):
    """Opens a backup as a plain copy of it would be opened, with the list beside it."""

    async def start_on(backup):
        folder = tmp_path / f"from-{backup}"
        folder.mkdir()
        shutil.copy(table.erasures.file, folder)
        file = shutil.copy(tmp_path / backup, folder / "everest.db")
        async with Database(str(file)) as database:
            await privacy.repeat_erasures(Table(database, table.settings))
        return file

    return start_on


@pytest.mark.long
async def test_a_restore_repeats_every_kind_of_erasure(table, command, restored):
    await begin(table, ZED, BO, await by_mail(table), title="Zed Quüx, or Ziggy")
    await lobby.new(table, elsewhere(ANN, 7, server=77), terms=Terms("Faraway"))
    await command("backup", "old")
    for what in ([ZED.person.id, "--name", "Ziggy"], ["--address", ADDRESS], ["--server", 77]):
        await command("erase", *what, "--yes")
    traces = ("Quüx", "Ziggy", ZED.person.id, ADDRESS, "Faraway")

    file = await restored("old")

    assert await columns_holding(file, *traces) == set()
    assert await columns_holding(file, BO.person.id)
    assert table.erasures.file.stat().st_mode & 0o777 == 0o600
    assert not any(trace in table.erasures.file.read_text() for trace in traces)


@pytest.mark.long
@pytest.mark.parametrize("move", ["to a backup's name", "to another folder"])
async def test_the_list_follows_a_database_that_moves(table, command, tmp_path, move):
    async def start_on(file):
        async with Database(str(file)) as database:
            await catch_up(Table(database, table.settings))

    await begin(table, ZED, BO)
    await command("backup", file := tmp_path / "old.db")
    await privacy.erase(table, ZED.person)
    if move == "to another folder":
        (tmp_path / "new").mkdir()
        await command("backup", file := tmp_path / "new" / "everest.db")
        await start_on(file)
        shutil.copy("old.db", file)

    await start_on(file)

    assert await columns_holding(file, "Quüx") == set()


async def test_somebody_who_came_back_stays(table, address, command, restored):
    await begin(table, ZED, BO)
    await table.erasures.begin(Entry.of(f"person {ZED.person}"))  # A try that failed.
    await privacy.erase(table, ZED.person)
    await lobby.new(table, elsewhere(ZED, 7))
    await command("backup", "later")

    assert await privacy.repeat_erasures(table) == 0
    for database in (address, await restored("later")):
        assert "seat.name" in await columns_holding(database, "Quüx")


async def test_an_erasure_that_was_cut_short_is_finished_despite_a_torn_line(table, address):
    await begin(table, ZED, BO)
    table.erasures.file.write_bytes(b'{"id":"\xff')
    await table.erasures.begin(Entry.of(f"person {ZED.person}"))

    assert await privacy.repeat_erasures(table) == 1
    assert await columns_holding(address, "Quüx") == set()


async def test_a_list_that_cannot_be_written_stops_no_erasure_and_is_caught_up(table, address):
    await begin(table, ZED, BO)
    usual = table.erasures.file
    table.erasures.file = usual.parent / "missing" / usual.name

    await privacy.erase(table, ZED.person)
    table.erasures.file = usual
    await table.erasures.resume()

    assert await columns_holding(address, "Quüx") == set()
    assert len(usual.read_text().split()) == 1
