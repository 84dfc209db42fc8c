"""Commands that help a player to learn and to think."""

from discord import Interaction, app_commands
from discord.app_commands import describe

from bot.chat.interactions import Interactions
from bot.table.requests.games import guided
from bot.table.requests.moves import trying
from bot.table.requests.questions import race, turn


def add_commands(tree: app_commands.CommandTree, front: Interactions) -> None:
    @tree.command()
    async def learn(interaction: Interaction) -> None:
        """Start a guided first game here, against an easy computer."""
        await front.answer(interaction, guided.learn)

    @tree.command(name="turn")
    async def turn_(interaction: Interaction) -> None:
        """What happened since your last decision, and your choices if you are due."""
        await front.answer(interaction, turn.catch_up)

    @tree.command(name="try")
    @describe(moves="Moves to try: shares 2; build Khumbu Icefall; deliver purple Icefall")
    async def try_(interaction: Interaction, moves: app_commands.Range[str, 1, 600] = "") -> None:
        """Try moves on a private copy of the position."""
        await front.answer(interaction, trying.try_moves, moves)

    @tree.command(name="race")
    async def race_(interaction: Interaction) -> None:
        """How far each climber has to go, and the score if the game ended now."""
        await front.answer(interaction, race.race)
