"""Commands that only look."""

from discord import Interaction, app_commands
from discord.app_commands import Choice, describe

from bot.chat.desk import Desk
from bot.table.requests import questions, rulebook
from bot.table.requests.help import help_
from bot.table.requests.log import log
from engine import Side


def add_commands(tree: app_commands.CommandTree, desk: Desk) -> None:
    @tree.command()
    @describe(side="A close view of one side")
    @app_commands.choices(side=[Choice(name=s.title(), value=s.value) for s in Side])
    async def board(interaction: Interaction, side: str | None = None) -> None:
        """See the board."""
        await desk.answer(interaction, questions.board, Side(side) if side else None)

    @tree.command()
    async def status(interaction: Interaction) -> None:
        """Whose turn it is, and where everyone stands."""
        await desk.answer(interaction, questions.status)

    @tree.command()
    async def moves(interaction: Interaction) -> None:
        """What the player who is due can do."""
        await desk.answer(interaction, questions.moves)

    @tree.command()
    async def goods(interaction: Interaction) -> None:
        """The cubes on the mountain, in the display and in the bag."""
        await desk.answer(interaction, questions.goods)

    @tree.command()
    async def tiles(interaction: Interaction) -> None:
        """The track tiles left in the box."""
        await desk.answer(interaction, questions.tiles)

    @tree.command(name="log")
    @describe(page="The latest, unless you name one")
    async def log_(interaction: Interaction, page: int | None = None) -> None:
        """Every move so far."""
        await desk.answer(interaction, log, page)

    @tree.command()
    @describe(topic="What you want to know about")
    async def rules(interaction: Interaction, topic: str | None = None) -> None:
        """The rules of the game."""
        await desk.answer(interaction, rulebook.rules, topic)

    @rules.autocomplete("topic")
    async def topics(interaction: Interaction, typed: str) -> list[Choice[str]]:
        return await desk.suggest(interaction, rulebook.topic_options, typed)

    @tree.command(name="help")
    async def help_command(interaction: Interaction) -> None:
        """How to play, and what to do now."""
        await desk.answer(interaction, help_)
