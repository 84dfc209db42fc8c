"""Where a game and its players stand."""

from collections.abc import Mapping
from datetime import timedelta

from bot.table.messages.controls import ShowRace
from bot.table.messages.message import Button, Message
from bot.table.messages.people import Person, Stamp
from bot.table.messages.spans import When, Words, lines
from bot.table.model.game import Game
from bot.table.model.preferences import Preferences
from bot.table.times import spoken
from bot.table.views.asking import question
from bot.table.views.mountain import cities_and_track, cubes_to_come
from bot.table.views.narration import Narrator
from bot.table.views.results import final_standings
from engine import standings
from engine.text import counted, listed


def status(game: Game, preferences: Mapping[Person, Preferences]) -> Message:
    state = game.state
    away = (
        absence(game, seat, wishes)
        for seat, each in enumerate(game.seats)
        if each.person and (wishes := preferences[each.person]).is_away(game.now)
    )
    out = [seat for seat, player in enumerate(state.players) if player.out]
    players = (_player(game, seat) for seat in (*state.order, *out))
    result = final_standings(state, game.seats.names) if state.result else ()
    board = (*cities_and_track(state), *cubes_to_come(state))
    words = lines([headline(game), *away, *players, *result, *board])
    return Message(words, [[Button("Race", ShowRace())]], Stamp(game.id))


def headline(game: Game) -> Words:
    state, clock = game.state, game.clock
    if state.result:
        return f"The game ended in turn {state.turn}. ", Narrator(game).outcome(state.result)
    waiting = "waiting for ", game.who(state.seat), f" to {question(state).task}"
    if game.pauses.reason:
        return f"Turn {state.turn}: paused, then ", waiting, "."
    deadline = (" The deadline is ", When(clock.deadline), ".") if clock.deadline else ()
    return f"Turn {state.turn}: ", waiting, ", asked ", When(clock.waiting_since), ".", deadline


def absence(game: Game, seat: int, wishes: Preferences) -> Words:
    if not (wishes.away_until and wishes.is_away(game.now)):
        return "👋 ", game.who(seat), " is back."
    until = When(wishes.away_until, is_relative=False)
    return "🧳 ", game.who(seat), " is away until ", until, ".", _patience(game, seat)


def _patience(game: Game, seat: int) -> str:
    if not game.clock.allowed:
        return ""
    left = game.seats[seat].overtime_left
    if game.is_live and seat == game.state.due:
        left -= game.clock.overtime
    if left <= timedelta():
        return " This game's deadlines wait for them no longer."
    return f" This game's deadlines can wait up to {spoken(left)} more for them."


def _player(game: Game, seat: int) -> Words:
    state, colour, level = game.state, game.seats[seat].colour, game.seats[seat].computer
    player, kind = state.players[seat], f", {level} computer" if level else ""
    who = f"{colour.emoji} ", game.who(seat), f" ({colour}{kind})"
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
