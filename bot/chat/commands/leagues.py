"""/league: rounds of games that open and score themselves."""

from discord import Interaction, User, app_commands
from discord.app_commands import Choice, describe

from bot.chat import identity
from bot.chat.interactions import Interactions
from bot.club.leagues import requests
from bot.table.messages.people import Newcomer
from bot.table.requests.games import boards


def add_commands(tree: app_commands.CommandTree, front: Interactions) -> None:
    group = app_commands.Group(name="league", description="Rounds of games, with standings")

    @group.command()
    @describe(
        title="What it is called",
        rounds="How many rounds (by default, until you end it)",
        deadline="Time for each decision, before a cautious move is made: 2 days",
        board="A board by name",
    )
    async def new(
        interaction: Interaction,
        title: str,
        rounds: int | None = None,
        deadline: str | None = None,
        board: str | None = None,
    ) -> None:
        """Open a league in this channel. For moderators."""
        await front.answer_for_club(interaction, requests.new, title, rounds, deadline, board)

    @new.autocomplete("board")
    async def board_names(interaction: Interaction, typed: str) -> list[Choice[str]]:
        return await front.suggest(interaction, boards.board_names, typed)

    @group.command()
    async def join(interaction: Interaction) -> None:
        """Play in the league, from its next round."""
        await front.answer_for_club(interaction, requests.join)

    @group.command()
    @describe(person="Somebody else to take out. For moderators.")
    async def leave(interaction: Interaction, person: User | None = None) -> None:
        """Play no further rounds."""
        if person:
            who = Newcomer(identity.person(person.id), person.display_name)
            await front.answer_for_club(interaction, requests.remove, who)
        else:
            await front.answer_for_club(interaction, requests.leave)

    @group.command()
    async def start(interaction: Interaction) -> None:
        """Seat everyone and begin the first round. For moderators."""
        await front.answer_for_club(interaction, requests.start)

    @group.command()
    async def standings(interaction: Interaction) -> None:
        """Points, tie-breaks and the games still running."""
        await front.answer_for_club(interaction, requests.standings)

    @group.command()
    async def end(interaction: Interaction) -> None:
        """Close the league, now or after this round. For moderators."""
        await front.answer_for_club(interaction, requests.end)

    tree.add_command(group)
