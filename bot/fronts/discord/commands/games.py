"""The slash commands that get a game together, and that look back at games."""

from functools import partial

import discord
from discord import Attachment, Interaction, Member, Thread
from discord.app_commands import Choice, CommandTree, Group, Range, autocomplete, choices, describe

from bot.features import history, lobby, position, seats, votes
from bot.features import review as reviews
from bot.features.club import listing, opening, stats
from bot.features.club import queue as queueing
from bot.features.club.listing import about
from bot.features.club.ratings import Ratings
from bot.features.club.search import Stage
from bot.features.club.stats import Period
from bot.features.club.wishes import BOARDS, Pace, Wishes, time_allowed
from bot.fronts.discord import identity
from bot.fronts.discord.identity import choices_of, is_obfuscated, newcomer, upload
from bot.fronts.discord.interactions import Interactions
from bot.messages.people import Newcomer
from bot.messages.refusals import TITLE_LENGTH
from engine import Phase, Side
from engine.computer import Level
from render import SeatColour

_COUNTS = ("2", "3", "4", "2 or 3", "3 or 4", "2, 3 or 4")
_PACES = [Choice(name=f"{pace.title()}: {time_allowed(pace)}", value=pace.value) for pace in Pace]
_EITHER = "either"
_BOARDS = [Choice(name=each, value=each) for each in (*BOARDS, _EITHER)]
_GAME = "Another game than this channel's: type part of its title, a player or a date"


def add_gathering(tree: CommandTree, group: Group, front: Interactions) -> None:
    @group.command()
    @describe(
        colour="Your colour",
        board="A board by name",
        file="Or your own board file",
        title=f"What to call it, in up to {TITLE_LENGTH} characters",
        invite="Somebody to ask, and keep a seat for",
        invite2="A second person to ask",
        invite3="A third person to ask",
        invite4="A fourth, if you are not playing",
        deadline="Time for each decision, before a cautious move is made: 3 days, say",
        seats="Start by itself once this many are in",
        play="Whether you take a seat (yes by default)",
        thread="Give it a thread or forum post of its own",
    )
    @autocomplete(board=front.suggesting(lobby.board_names))
    async def new(
        interaction: Interaction,
        colour: SeatColour | None = None,
        board: str | None = None,
        file: Attachment | None = None,
        title: str | None = None,
        invite: Member | None = None,
        invite2: Member | None = None,
        invite3: Member | None = None,
        invite4: Member | None = None,
        deadline: str | None = None,
        seats: Range[int, 2, 4] | None = None,
        play: bool = True,
        thread: bool = False,
    ) -> None:
        """Open a game, here or in a thread of its own."""
        invited = [member for member in (invite, invite2, invite3, invite4) if member]
        await front.answer(
            interaction,
            opening.new_game,
            colour=colour,
            board_name=board,
            file=upload(file) if file else None,
            title=title,
            guests=_newcomers(invited),
            shut_out=_newcomers([each for each in invited if _is_shut_out(interaction, each)]),
            deadline=deadline,
            seats=seats,
            plays=play,
            in_a_thread=thread,
        )

    front.declare(
        group,
        "rematch",
        opening.rematch,
        "Once the game is over, invite its players to another like it.",
    )

    @tree.command()
    @describe(players="How many may play", pace="How quickly", leave="Leave the queue")
    @describe(board="Which board to play on (everest by default)")
    @choices(players=[Choice(name=each, value=each) for each in _COUNTS])
    @choices(pace=_PACES, board=_BOARDS)
    async def queue(
        interaction: Interaction,
        players: str = "",
        pace: str | None = None,
        leave: bool = False,
        board: str | None = None,
    ) -> None:
        """Find me a game, with others who ask in this channel."""
        given = Wishes(
            frozenset(int(each) for each in players if each.isdecimal()),
            frozenset(each for each in Pace if each == pace),
            frozenset(each for each in BOARDS if board in (each, _EITHER)),
        )
        await front.answer(interaction, queueing.ask, given, leave)


def add_seats(group: Group, front: Interactions) -> None:
    @group.command()
    @describe(colour="Your colour")
    async def join(interaction: Interaction, colour: SeatColour | None = None) -> None:
        """Take a seat in the game that is gathering here."""
        await front.answer(interaction, lobby.join, colour)

    @group.command()
    @describe(computer="Free the last computer's seat instead")
    async def leave(interaction: Interaction, computer: bool = False) -> None:
        """Give up your seat before the game starts."""
        await front.answer(interaction, lobby.remove_computer if computer else lobby.leave)

    front.declare(
        group,
        "start",
        lobby.start,
        "Start the game with the players who have joined, or resume it after a pause.",
    )

    @group.command(name="add-computer")
    @describe(level="How well it plays (normal by default)")
    @choices(level=choices_of(Level))
    async def add_computer(interaction: Interaction, level: str = Level.NORMAL.value) -> None:
        """Give a seat to a computer player."""
        await front.answer(interaction, lobby.add_computer, level=Level(level))

    front.declare(group, "resign", seats.resign, "Leave a game that has started.")

    @group.command()
    @describe(agree="Answer someone's proposal to end it")
    async def end(interaction: Interaction, agree: bool | None = None) -> None:
        """Call off a lobby, or propose ending the game with no winner."""
        await front.answer(interaction, votes.end, agree)

    @group.command()
    @describe(
        reminder="How long before a reminder: 24h, 2 days or off",
        deadline="Time for each decision, before a cautious move is made: 3 days or off",
        hints="Whether /moves may give a hint",
        agree="Answer someone's proposal to change them",
    )
    async def settings(
        interaction: Interaction,
        reminder: str | None = None,
        deadline: str | None = None,
        hints: bool | None = None,
        agree: bool | None = None,
    ) -> None:
        """See or change this game's settings."""
        await front.answer(
            interaction, votes.settings, agree, reminder=reminder, deadline=deadline, hints=hints
        )


def add_record(tree: CommandTree, group: Group, front: Interactions) -> None:
    ratings, stored_games = Ratings(), front.suggesting(listing.suggestions)

    @tree.command()
    @describe(show="Which games")
    @choices(show=choices_of(Stage))
    async def games(interaction: Interaction, show: str | None = None) -> None:
        """This server's games: find one to join, watch or look back at."""
        await front.answer(interaction, listing.games, Stage(show) if show else None)

    @tree.command(name="stats")
    @describe(person="Their places, rivals and rating chart", period="How far back to count")
    @choices(period=choices_of(Period))
    async def stats_command(
        interaction: Interaction, person: discord.User | None = None, period: str | None = None
    ) -> None:
        """This server's ratings, games, wins, summits and answer times."""
        covered = Period(period or Period.ALL)
        if person:
            who = Newcomer(identity.person(person.id), person.display_name)
            await front.answer(interaction, stats.of_person, ratings, who, covered)
        else:
            await front.answer(interaction, stats.of_server, ratings, covered)

    @tree.command()
    @describe(side="A close view of one side", turn="An earlier turn", phase="The end of a phase")
    @describe(game=_GAME)
    @autocomplete(game=stored_games)
    @choices(side=choices_of(Side), phase=choices_of(p for p in Phase if p is not Phase.OVER))
    async def board(
        interaction: Interaction,
        side: str | None = None,
        turn: int | None = None,
        phase: str | None = None,
        game: str | None = None,
    ) -> None:
        """See the board, now or as it was."""
        view, then = Side(side) if side else None, Phase(phase) if phase else None
        if turn is None and then is None:
            await front.answer(interaction, about, game, partial(position.board, side=view))
        else:
            earlier = partial(history.earlier_board, turn=turn, phase=then, side=view)
            await front.answer(interaction, about, game, earlier)

    @tree.command()
    @describe(page="The latest, unless you name one", game=_GAME)
    @autocomplete(game=stored_games)
    async def log(
        interaction: Interaction, page: int | None = None, game: str | None = None
    ) -> None:
        """Every move so far."""
        await front.answer(interaction, about, game, partial(history.log, page=page))

    @group.command()
    @describe(game=_GAME)
    @autocomplete(game=stored_games)
    async def export(interaction: Interaction, game: str | None = None) -> None:
        """Get a game as a file."""
        await front.answer(interaction, about, game, history.export)

    @group.command()
    @describe(game=_GAME)
    @autocomplete(game=stored_games)
    async def replay(interaction: Interaction, game: str | None = None) -> None:
        """Watch a game as an animation."""
        await front.answer(interaction, about, game, history.replay)

    @group.command()
    @describe(game=_GAME)
    @autocomplete(game=stored_games)
    async def review(interaction: Interaction, game: str | None = None) -> None:
        """Once a game is over, see how the chances swung and which decisions cost most."""
        await front.answer(interaction, about, game, reviews.review)


def _newcomers(members: list[Member]) -> list[Newcomer]:
    return list(filter(None, map(newcomer, members)))


def _is_shut_out(interaction: Interaction, member: Member) -> bool:
    """A private thread is no bar, as their invitation's mention adds them to it."""
    here = interaction.channel
    top = here.parent_id if isinstance(here, Thread) else interaction.channel_id
    place = member.guild.get_channel(top or 0)
    granted = member.resolved_permissions
    if place and not is_obfuscated(place):
        granted = place.permissions_for(member)
    return granted is not None and not granted.view_channel
