"""The record: lists of games, earlier games, statistics and ratings."""

from discord import Interaction, app_commands

from bot.chat.interactions import Interactions
from bot.table.requests.games import exports
from bot.table.requests.questions import past
from bot.table.requests.questions import review as reviews


def add_commands(tree: app_commands.CommandTree, front: Interactions) -> None:
    group = tree.get_command("game")
    assert isinstance(group, app_commands.Group)

    @group.command()
    async def export(interaction: Interaction) -> None:
        """Get this game as a file."""
        await front.answer(interaction, exports.export)

    @group.command()
    async def replay(interaction: Interaction) -> None:
        """Watch this game as an animation."""
        await front.answer(interaction, past.replay)

    @group.command()
    async def review(interaction: Interaction) -> None:
        """Once the game is over, see how the chances swung and which decisions cost most."""
        await front.answer(interaction, reviews.review)
