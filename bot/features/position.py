"""Questions about the position: the board, the status, the goods, and a person's games."""

from collections.abc import Iterator, Mapping
from functools import partial

from bot.commands import Topic, command
from bot.game import finding
from bot.game.game import Game
from bot.game.preferences import Preferences
from bot.limits import Effort
from bot.messages.controls import ShowBoard, ShowRace
from bot.messages.message import Button, Message
from bot.messages.people import Caller, Person, Stamp
from bot.messages.refusals import DamagedGame
from bot.messages.spans import Command, Strong, When, Where, Words, item, lines
from bot.table import Table
from bot.wording.prompts import lobby
from bot.wording.scenes import Scene, seat_labels
from bot.wording.status import absence, final_standings, headline, to_the_prompt
from engine import Hex, Side, State, standings
from engine.text import counted, listed


@command(
    "board [side]",
    Topic.QUESTIONS,
    "The board, or one side of it",
    example="nepal",
    control=ShowBoard,
)
async def board(table: Table, caller: Caller, side: Side | None = None) -> Message:
    table.spend(caller, Effort.PICTURE)
    game = await table.stamped_game(caller)
    views = [Button("Whole board", ShowBoard(), enabled=side is not None)]
    views += (Button(each.title(), ShowBoard(each), enabled=each is not side) for each in Side)
    views.append(Button("Race", ShowRace()))
    scene = Scene("now", game.state, seat_labels(game), side=side)
    picture = await table.workers.draw(caller.server, scene)
    return Message(headline(game), [views], Stamp(game.id), picture)


@command("status", Topic.QUESTIONS, "The whole position in words")
async def status(table: Table, caller: Caller) -> Message:
    async with table.look(caller) as game:
        if game.position is None:
            return lobby(game)
        preferences = {person: await game.preferences(person) for person in game.seats.people}
    return _status_page(game, preferences)


def _status_page(game: Game, preferences: Mapping[Person, Preferences]) -> Message:
    state = game.state
    away = (
        absence(game, seat, wishes)
        for seat, each in enumerate(game.seats)
        if each.person and (wishes := preferences[each.person]).is_away(game.now)
    )
    out = [seat for seat, player in enumerate(state.players) if player.out]
    players = (_player(game, seat) for seat in (*state.order, *out))
    result = final_standings(state, game.seats.names) if state.result else ()
    board = (*cities_and_track(state), *_cubes_to_come(state))
    words = lines([headline(game), *away, *players, *result, *board])
    return Message(words, [[Button("Race", ShowRace())]], Stamp(game.id))


def _player(game: Game, seat: int) -> Words:
    state, colour, level = game.state, game.seats[seat].colour, game.seats[seat].computer
    player, kind = state.players[seat], f", {level} computer" if level else ""
    absent = ", absent: a computer stands in" * game.seats[seat].is_absent
    who = f"{colour.emoji} ", game.who(seat), f" ({colour}{kind}{absent})"
    if player.out:
        return who, " is out of the game."
    facts = [
        f"score {next(each.score.total for each in standings(state) if each.seat == seat)}",
        f"${player.cash}",
        f"income {player.income}",
        counted(player.shares, "share"),
        f"engine {player.engine}",
        f"{player.oxygen} oxygen",
    ]
    if player.special:
        facts.append(f"action {player.special.label}")
    if state.auction and seat in state.auction.bids:
        facts.append(f"bid ${state.auction.bids[seat]}")
    if state.auction and seat in state.auction.dropped:
        facts.append("dropped out")
    sentences = [f": {', '.join(facts)}."]
    for climber in player.climbers:
        place = state.board.name_of(climber.at or "")
        summited = ", has summited" if climber.summited else ""
        sentences.append(f"{climber.side.title()} climber at {place}{summited}.")
    if player.claims:
        sentences.append(f"Summit routes: {listed(side.title() for side in player.claims)}.")
    return who, " ".join(sentences)


def cities_and_track(state: State) -> Iterator[Words]:
    for side in Side:
        yield Strong(side.title()), ", from the bottom"
        cities = (city for city in state.board.cities if city.side is side)
        yield from (_city(state, city.hex) for city in sorted(cities, key=lambda c: c.feet))
    if walls := state.board.walls:
        yield Strong("Thick lines"), ", which track cannot cross"
        yield ", ".join("-".join(map(state.board.name_of, wall)) for wall in walls)


def _city(state: State, place: Hex) -> str:
    board, city = state.board, state.board.city_at[place]
    facts = [place, f"{city.feet:,} ft"]
    facts += ["Base Camp"] * (place in board.base_camps)
    facts += ["Death Zone"] * (place in board.death_zone)
    accepted = listed(state.accepts(place)) or "no cubes"
    sentences = [f"{city.name} ({', '.join(facts)}) accepts {accepted}."]
    if cubes := state.cubes[place]:
        sentences.append(f"Has {', '.join(sorted(cubes))}.")
    trails = state.trails_from(place)
    if linked := [board.name_of(trail.city) for trail in trails if trail.city]:
        sentences.append(f"Linked to {listed(linked)}.")
    sentences += (
        f"Partial track over {listed(trail.hexes)} points at {trail.stop}."
        for trail in trails
        if not trail.city
    )
    return " ".join(sentences)


@command("goods", Topic.QUESTIONS, "The cubes on the mountain, in the display and in the bag")
async def goods(table: Table, caller: Caller) -> Message:
    state = (await table.game(caller)).state
    stocked = (city for city in state.board.cities if state.cubes[city.hex])
    cities = (f"{city.name}: {', '.join(sorted(state.cubes[city.hex]))}" for city in stocked)
    return Message(lines([Strong("Cubes on the mountain"), *cities, *_cubes_to_come(state)]))


def _cubes_to_come(state: State) -> Iterator[Words]:
    yield Strong("Still to come"), ", top cube first"
    for column, cubes in state.display.items():
        if cubes:
            city = state.board.name_of(state.columns[column])
            yield f"{city} ({state.die_for(column)}): {', '.join(cubes)}"
    bag = listed(f"{count} {colour}" for colour, count in state.bag.items() if count)
    yield Strong("In the bag:"), f" {bag or 'nothing'}"


@command("tiles", Topic.QUESTIONS, "The track tiles left in the box")
async def tiles(table: Table, caller: Caller) -> Message:
    left = (await table.game(caller)).state.tiles_left.items()
    shapes = (f"{shape.name.capitalize()}: {count} of {shape.copies}" for shape, count in left)
    return Message(lines([Strong("Tiles left in the box"), *shapes]))


async def my_games(table: Table, caller: Caller) -> Message:
    """List the caller's unfinished games, and whom each is waiting for."""
    async with table.database.reading() as session:
        games = await finding.games_of(session, caller.server, caller.person)
    sees = partial(caller.sight().sees, is_private=None, is_player=True)
    games = [game for game in games if sees(game.channel.id, game.top_channel_id)]
    if not games:
        new = Command("game new")
        return Message(("You are in no games on this server. Start one with ", new, "."))
    return Message([item(Where(g.channel), ": ", await _stage(table, g.id, caller)) for g in games])


async def _stage(table: Table, game_id: int, caller: Caller) -> Words:
    try:
        game = await table.game(game_id)
    except DamagedGame:
        return "damaged"
    return _stage_for(game, caller.person), ".", to_the_prompt(game)


def _stage_for(game: Game, reader: Person) -> Words:
    if game.position is None:
        return "gathering players"
    if game.state.result:
        return "over"
    if reader not in game.people_playing:
        return "you are out, and the others play on"
    if reader in game.people_absent:
        return "a computer is standing in for you"
    if game.pauses.reason:
        return "paused until a player resumes it" if game.is_stalled else "paused"
    waiting = "waiting for ", game.who(game.state.seat)
    asked = When(game.clock.asked_at or game.clock.waiting_since)
    return Strong("your turn") if game.due_person == reader else waiting, ", asked ", asked
