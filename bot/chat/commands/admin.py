"""/admin. Everyone can see it, since a moderator role need not carry any Discord permission."""

from discord import Interaction, app_commands
from discord.app_commands import Choice, describe

from bot.chat.desk import Desk
from bot.table.requests import ending, rewind


def add_commands(tree: app_commands.CommandTree, desk: Desk) -> None:
    group = app_commands.Group(name="admin", description="For moderators")

    @group.command()
    @describe(moves="How many moves to take back (1 by default)", to="Or the last move to keep")
    async def undo(
        interaction: Interaction, moves: int | None = None, to: str | None = None
    ) -> None:
        """Take moves back, after a preview."""
        await desk.answer(interaction, rewind.preview_undo, moves, to)

    @undo.autocomplete("to")
    async def undo_points(interaction: Interaction, typed: str) -> list[Choice[str]]:
        return await desk.suggest(interaction, rewind.undo_points, typed)

    @group.command()
    async def redo(interaction: Interaction) -> None:
        """Reverse the latest undo."""
        await desk.answer(interaction, rewind.redo)

    @group.command()
    async def end(interaction: Interaction) -> None:
        """End this channel's game with no winner."""
        await desk.answer(interaction, ending.end_by_moderator)

    tree.add_command(group)
