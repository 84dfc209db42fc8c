"""Every subcommand, with its arguments and its help.

Each imports the module that does its work only once it is called. Between them those take seconds
to load, and `--help` needs none.
"""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Context, Exit, Option, Typer, echo

_LARGEST_ID = 2**63 - 1
_BOARD = "A board file, or a board that comes with the game: everest, ridges or short."

BoardArgument = Annotated[str, Argument(metavar="BOARD", help=_BOARD)]
BoardOption = Annotated[str | None, Option("--board", metavar="BOARD", help=_BOARD)]
ConfigFile = Annotated[
    Path | None, Option(help="The settings file. By default config.toml, if there is one.")
]

app = Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Drawing boxes around the help would double its time.
)
board_app = Typer(no_args_is_help=True)
app.add_typer(board_app, name="board")


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        echo(f"everest {version('everest')}")
        raise Exit


def _show_help(context: Context, is_asked: bool) -> None:
    if is_asked:
        echo(context.get_help())
        raise Exit


VersionFlag = Annotated[
    bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
]
# Typer's own --help loads pydantic when it is not given, as on the way to a subcommand's.
HelpFlag = Annotated[
    bool, Option("--help", callback=_show_help, is_eager=True, help="Show this message and exit.")
]


@app.callback()
def everest(version: VersionFlag = False, help: HelpFlag = False) -> None:
    """Age of Steam: Everest, moderated in Discord or by e-mail, or played at the terminal."""


@app.command()
def run(config: ConfigFile = None) -> None:
    """Run the bot: on Discord if DISCORD_TOKEN is set, and by e-mail if a mailbox is."""
    from bot.cli.hosting import run

    run(config)


@app.command()
def check(config: ConfigFile = None) -> None:
    """Check the settings, the database and any mailbox. Discord is not contacted."""
    from bot.cli.hosting import check

    check(config)


@app.command()
def demo(
    players: Annotated[int, Option(min=2, max=4, help="How many computers play.")] = 3,
    seed: Annotated[int, Option(help="The same seed gives the same game.")] = 1,
    out: Annotated[Path, Option(help="The folder for the results.")] = Path("demo"),
    board: BoardOption = None,
) -> None:
    """Watch computers play a whole game. Every post and picture is saved, with the export."""
    from bot.cli.games import demo

    demo(players, seed, out, board)


@app.command()
def play(
    seats: Annotated[
        str | None,
        Option(
            help="2 to 4 seats for a new game, with commas between: a person's name, "
            "or computer, easy, normal, hard or expert. By default: Player,computer."
        ),
    ] = None,
    save: Annotated[
        Path,
        Option(dir_okay=False, help="Where the game is kept. The latest board is drawn beside it."),
    ] = Path("everest-play.db"),
    new: Annotated[bool, Option("--new", help="Give up any saved game.")] = False,
    seed: Annotated[int | None, Option(help="The same seed gives the same dice.")] = None,
    board: BoardOption = None,
    learn: Annotated[bool, Option("--learn", help="Start a guided first game.")] = False,
    web: Annotated[bool, Option("--web", help="Play in the browser, on a map.")] = False,
    port: Annotated[
        int | None,
        Option(
            min=0, max=65535, help="With --web, the port: 8848 by default, or any that is free."
        ),
    ] = None,
    no_browser: Annotated[
        bool, Option("--no-browser", help="With --web, only print the links.")
    ] = False,
) -> None:
    """Play at the terminal or in the browser. Every move is saved: run it again to resume."""
    from bot.cli import games

    if not web and (port is not None or no_browser):
        raise BadParameter("--port and --no-browser go with --web.")
    opening = games.opening_of(seats, new, seed, board, learn)
    if web:
        from bot.cli.browser import play_in_browser

        play_in_browser(save, opening, port, opens_browser=not no_browser)
    else:
        games.play(save, opening)


@app.command()
def simulate(
    players: Annotated[
        int | None, Option(min=2, max=4, help="How many play: 3, or as many as --seats.")
    ] = None,
    games: Annotated[int, Option(min=1, max=100_000, help="How many games.")] = 100,
    seed: Annotated[int, Option(help="The same seed gives the same figures.")] = 1,
    seats: Annotated[
        str | None,
        Option(
            help="Who plays, with commas between: computer, easy, normal, hard, expert or random."
        ),
    ] = None,
    board: BoardOption = None,
    workers: Annotated[
        int | None, Option(min=1, max=60, help="How many processes: one for each core.")
    ] = None,
    timing: Annotated[
        bool, Option("--timing", help="Add each seat's CPU time for a decision.")
    ] = False,
    json: Annotated[bool, Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Playtest a board. Computers play many games, and you get the figures."""
    from bot.cli.boards import simulate

    simulate(players, games, seed, seats, board, workers, timing, json)


@app.command()
def verify(file: Annotated[Path, Argument(help="A file from /game export.")]) -> None:
    """Replay an exported game. If it is over, check its dice against the posted hash."""
    from bot.cli.games import verify

    verify(file)


@app.command()
def review(
    file: Annotated[Path, Argument(help="A finished game, from /game export.")],
    chart: Annotated[
        Path | None,
        Option(dir_okay=False, help="Where to save the chart, a PNG. By default, beside the file."),
    ] = None,
) -> None:
    """Chart each player's chance of winning, and name the decisions that cost each most."""
    from bot.cli.games import review

    review(file, chart)


@app.command()
def backup(
    file: Annotated[Path, Argument(help="The file to create.")], config: ConfigFile = None
) -> None:
    """Save a consistent copy of the database. The bot may be running."""
    from bot.cli.hosting import backup

    backup(file, config)


@app.command()
def restore(
    file: Annotated[Path, Argument(help="A file from `everest backup`.")], config: ConfigFile = None
) -> None:
    """Go back to a backup. A SQLite file is set aside; a PostgreSQL database must be empty."""
    from bot.cli import erasing, hosting

    hosting.restore(file, config)
    erasing.repeat_after_a_restore(config)


@app.command()
def copy(
    target: Annotated[str, Argument(help="An empty database: a URL, or a SQLite file.")],
    config: ConfigFile = None,
) -> None:
    """Copy everything into another database. Stop the bot first."""
    from bot.cli.hosting import copy

    copy(target, config)


def _discord_id(typed: str) -> int:
    with suppress(ValueError):
        if 1 <= (number := int(typed)) <= _LARGEST_ID:
            return number
    raise BadParameter("A Discord id is a number. For somebody who plays by mail, use --address.")


@app.command()
def erase(
    user_id: Annotated[
        int | None, Argument(parser=_discord_id, metavar="USER_ID", help="A person's Discord id.")
    ] = None,
    address: Annotated[str | None, Option(help="Or their e-mail address.")] = None,
    server: Annotated[
        int | None, Option(min=1, max=_LARGEST_ID, help="Or a whole server's, with all its games.")
    ] = None,
    name: Annotated[
        list[str] | None, Option(help="Another name of theirs, to take out of unsent posts.")
    ] = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
    config: ConfigFile = None,
) -> None:
    """Erase all that is stored about one person, whose seats go to computers, or one server."""
    from bot.cli import erasing

    if user_id and not (address or server):
        erasing.erase_user(user_id, name or [], yes, config)
    elif address and not (user_id or server):
        erasing.erase_address(address, name or [], yes, config)
    elif server and not (user_id or address or name):
        erasing.erase_server(server, yes, config)
    else:
        raise BadParameter("Give a person's id, or --address, or --server, which takes no --name.")


@board_app.callback()
def board(help: HelpFlag = False) -> None:
    """Make, check or draw a board of your own."""


@board_app.command("edit")
def edit_board(
    source: Annotated[str | None, Argument(metavar="[BOARD]", help=_BOARD)] = None,
    port: Annotated[
        int | None, Option(min=0, max=65535, help="The port: 8849 by default, or any that is free.")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the link.")] = False,
) -> None:
    """Trace a photograph of a map in the browser, or change a board. Its file is left as it is."""
    from bot.cli.browser import edit_in_browser

    edit_in_browser(source, port, opens_browser=not no_browser)


@board_app.command("check")
def check_board(source: BoardArgument) -> None:
    """List everything that is wrong with a board file."""
    from bot.cli.boards import check

    check(source)


@board_app.command("draw")
def draw_board(
    source: BoardArgument,
    out: Annotated[Path, Argument(metavar="OUT.png", help="Where to save the picture.")],
) -> None:
    """Draw a board as it is before set-up."""
    from bot.cli.boards import draw

    draw(source, out)
