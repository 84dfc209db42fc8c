"""The board designer's commands: checking, drawing and playtesting a board."""

import os
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import msgspec
import typer

from bot.cli.console import output, progress_bar
from engine import Board, Ending, Side
from engine.base.goods import CUBE_COUNT
from engine.boards import shipped_board, shipped_names
from engine.boards.problems import BoardError
from engine.boards.reading import MOST_BYTES, read_board
from engine.computer import Level
from engine.computer.simulation import Pace, Playout, Report, paces, play_out, summarise
from engine.game import PLAYER_COUNTS
from engine.text import counted, listed
from render import draw_empty_board

COMPUTERS = {"computer": Level.NORMAL} | {level.value: level for level in Level}
"""The levels, by their names in `--seats`."""

_SEATS: Mapping[str, Level | None] = {**COMPUTERS, "random": None}
_USUAL_PLAYERS = 3
_MOST_LISTED = 4
_MOST_WORKERS_ON_WINDOWS = 61
_UNFINISHED = {
    Ending.LAST_PLAYER: "won by the last player left",
    Ending.NOBODY_LEFT: "with nobody left",
    Ending.TURN_LIMIT: "stopped at the turn limit",
}


def board_from(option: str | None, read: Callable[[bytes, str], Board] = read_board) -> Board:
    """The board in a file, or the shipped one of that name. None is the standard board."""
    if option is None:
        return shipped_board()
    path = Path(option)
    if option.lower() in shipped_names() and not path.is_file():
        return shipped_board(option.lower())
    if not path.exists():
        shipped = listed(shipped_names())
        raise BoardError(f"There is no file {path}. The game itself comes with {shipped}.")
    with path.open("rb") as file:
        return read(file.read(MOST_BYTES + 1), path.stem)


def check(source: str) -> None:
    board = board_from(source)
    output.print(f"{board.name} is ready to play.")
    output.print(f"Map: {board.grid.columns} columns by {board.grid.rows} rows.")
    for side in Side:
        cities = [city for city in board.cities if city.side is side]
        camps = counted(sum(city.hex in board.base_camps for city in cities), "Base Camp")
        lowest, top = min(city.feet for city in cities), board.city_at[board.route(side).summit]
        climb = f"from {lowest:,} ft to {top.name} at {top.feet:,} ft"
        output.print(f"{side.title()}: {len(cities)} cities with {camps}, {climb}.")
    output.print(f"Set-up takes {board.cubes_needed} of the {CUBE_COUNT} cubes.")


def draw(source: str, out: Path) -> None:
    if out.suffix.lower() != ".png":
        raise typer.BadParameter("the picture's name must end in .png.", param_hint="OUT.png")
    picture = draw_empty_board(board_from(source))
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(picture.data)
    output.print(f"The picture is in {out}.")


def simulate(
    players: int | None,
    games: int,
    seed: int,
    seats: str | None,
    board: str | None,
    workers: int | None,
    timing: bool,
    json: bool,
) -> None:
    levels, mountain = _read_seats(seats, players), board_from(board)
    play = partial(play_out, mountain, levels, seed, time.process_time)
    played = _play_all(play, games, min(workers or _cores(), games))
    report = summarise(mountain, levels, seed, played)
    thinking = paces(played) if timing else []
    if json:
        figures = msgspec.structs.asdict(report) | ({"timing": thinking} if timing else {})
        typer.echo(msgspec.json.format(msgspec.json.encode(figures)))
    else:
        output.print("\n".join(_describe(mountain, report, thinking)))


def _read_seats(typed: str | None, players: int | None) -> list[Level | None]:
    if typed is None:
        return [Level.NORMAL] * (players or _USUAL_PLAYERS)
    names = typed.lower().replace(",", " ").split()
    if unknown := [name for name in names if name not in _SEATS]:
        problem = f'"{unknown[0]}" is not {listed(_SEATS, "or")}.'
    elif len(names) not in ([players] if players else PLAYER_COUNTS):
        problem = f"it names {counted(len(names), 'seat')} for {players or '2 to 4'} players."
    else:
        return [_SEATS[name] for name in names]
    raise typer.BadParameter(problem, param_hint="--seats")


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, _MOST_WORKERS_ON_WINDOWS)


def _play_all(play: Callable[[int], Playout], games: int, workers: int) -> list[Playout]:
    # Ctrl-C is for this process to answer: each worker would print a traceback.
    ignore_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(workers, initializer=ignore_interrupts)
    try:
        # The workers are forked here, before the progress bar starts its thread.
        results = pool.map(play, range(games))
        with progress_bar() as progress:
            return list(progress.track(results, total=games, description="Playing"))
    finally:
        pool.shutdown(cancel_futures=True)


def _describe(board: Board, report: Report, thinking: Sequence[Pace]) -> Iterator[str]:
    games, turns, players = report.games, report.turns, len(report.seats)
    yield f"{report.board}: {counted(games, 'game')}, {players} players, seed {report.seed}"
    yield ""
    yield f"Finished  {report.finished} of {games} ({report.finished / games:.1%})"
    for ending, words in _UNFINISHED.items():
        if count := report.endings.get(ending):
            yield f"          {count} {words}"
    yield f"Turns     median {report.turns_median:g}, from {min(turns)} to {max(turns)}"
    yield f"Actions   {_shares({special.label: n for special, n in report.actions.items()})}"
    yield f"Moves     {_shares(report.moves)}"
    for side, trips in report.sides.items():
        means = trips.climbers and f"{trips.up:.1f} moves up and {trips.down:.1f} down, on average"
        yield f"{side.title():<10}{means or 'no climber summited and came home'}"
    yield ""
    yield from _describe_map(board, report)
    yield ""
    wins, edge = counted(report.first_builder_wins, "game"), report.first_builder_edge
    yield f"The first builder won {wins}, which is {edge:.2f} times a fair share."
    yield ""
    yield "Seat        Wins   Out" + ("   Mean ms  Worst ms" if thinking else "")
    for seat, level in enumerate(report.seats):
        pace = (
            f"{thinking[seat].mean_ms:>10.1f}{thinking[seat].worst_ms:>10.1f}" if thinking else ""
        )
        yield f"{seat + 1} {level:<8}{report.wins[seat]:>6}{report.out[seat]:>6}{pace}"


def _describe_map(board: Board, report: Report) -> Iterator[str]:
    def commonest(counts: Mapping[str, int]) -> list[tuple[str, int]]:
        ranked = (+Counter(counts)).most_common(_MOST_LISTED)
        return [(" to ".join(map(board.name_of, key.split("-"))), n) for key, n in ranked]

    def of_games(counts: Mapping[str, int]) -> list[str]:
        return [f"{name} {count / report.games:.0%}" for name, count in commonest(counts)]

    def starts(side: Side) -> str:
        return _shares({board.name_of(camp): report.starts[camp] for camp in board.camps_on(side)})

    links = of_games({name: link.first_turn for name, link in report.links.items()})
    yield from _block("Starts", map(starts, Side))
    yield from _block("Turn 1", links or ["no link was built"])
    steps = [(board.name_of(step), of_games(ways)) for step, ways in report.approaches.items()]
    reached = (
        f"{step} from {', '.join(ways)}" if ways else f"{step} was never reached"
        for step, ways in steps
    )
    yield from _block("Steps", reached)
    stalls = commonest({place: city.stalls for place, city in report.cities.items()})
    if stalls:
        waits = (f"{name} {turns / report.games:.1f}" for name, turns in stalls)
        yield f"Stalls    {', '.join(waits)} turns a game"
    if stranded := commonest({place: city.stranded for place, city in report.cities.items()}):
        yield f"Stranded  {', '.join(f'{count} at {name}' for name, count in stranded)}"


def _block(heading: str, lines: Iterable[str]) -> Iterator[str]:
    for number, line in enumerate(lines):
        yield f"{'' if number else heading:<10}{line}"


def _shares(counts: Mapping[str, int]) -> str:
    total = sum(counts.values()) or 1
    return ", ".join(f"{name} {count / total:.0%}" for name, count in counts.items())
