"""/game: gathering, starting and leaving."""

from discord import Interaction, app_commands
from discord.app_commands import describe

from bot.chat.desk import Desk
from bot.table.requests import lobby
from render import SeatColour


def add_commands(tree: app_commands.CommandTree, desk: Desk) -> None:
    group = app_commands.Group(name="game", description="Set up and manage this channel's game")

    @group.command()
    @describe(colour="Your colour")
    async def new(interaction: Interaction, colour: SeatColour | None = None) -> None:
        """Open a game in this channel, and take a seat."""
        await desk.answer(interaction, lobby.new, colour)

    @group.command()
    @describe(colour="Your colour")
    async def join(interaction: Interaction, colour: SeatColour | None = None) -> None:
        """Take a seat in the game that is gathering here."""
        await desk.answer(interaction, lobby.join, colour)

    @group.command()
    async def leave(interaction: Interaction) -> None:
        """Give up your seat before the game starts."""
        await desk.answer(interaction, lobby.leave)

    @group.command()
    async def start(interaction: Interaction) -> None:
        """Start the game with the players who have joined."""
        await desk.answer(interaction, lobby.start)

    tree.add_command(group)
