"""Commands that only look."""

from discord import Interaction, app_commands
from discord.app_commands import Choice, choices, describe

from bot.chat.commands.options import choices_of
from bot.chat.interactions import Interactions
from bot.table.requests.questions import manual, past, position, server
from engine import Phase, Side


def add_commands(tree: app_commands.CommandTree, front: Interactions) -> None:
    @tree.command()
    @describe(side="A close view of one side", turn="An earlier turn", phase="The end of a phase")
    @choices(side=choices_of(Side), phase=choices_of(p for p in Phase if p is not Phase.OVER))
    async def board(
        interaction: Interaction,
        side: str | None = None,
        turn: int | None = None,
        phase: str | None = None,
    ) -> None:
        """See the board, now or as it was."""
        view, then = Side(side) if side else None, Phase(phase) if phase else None
        if turn is None and then is None:
            await front.answer(interaction, position.board, view)
        else:
            await front.answer(interaction, past.earlier_board, turn, then, view)

    @tree.command()
    async def status(interaction: Interaction) -> None:
        """Whose turn it is, and where everyone stands."""
        await front.answer(interaction, position.status)

    @tree.command()
    @describe(hint="Suggest one, if this game allows hints")
    async def moves(interaction: Interaction, hint: bool = False) -> None:
        """What the player who is due can do."""
        await front.answer(interaction, position.hint if hint else position.moves)

    @tree.command()
    async def goods(interaction: Interaction) -> None:
        """The cubes on the mountain, in the display and in the bag."""
        await front.answer(interaction, position.goods)

    @tree.command()
    async def tiles(interaction: Interaction) -> None:
        """The track tiles left in the box."""
        await front.answer(interaction, position.tiles)

    @tree.command(name="log")
    @describe(page="The latest, unless you name one")
    async def log_(interaction: Interaction, page: int | None = None) -> None:
        """Every move so far."""
        await front.answer(interaction, past.log, page)

    @tree.command()
    @describe(topic="What you want to know about")
    async def rules(interaction: Interaction, topic: str | None = None) -> None:
        """The rules of the game."""
        await front.answer(interaction, manual.rules, topic)

    @rules.autocomplete("topic")
    async def topics(interaction: Interaction, typed: str) -> list[Choice[str]]:
        return await front.suggest(interaction, manual.topic_names, typed)

    @tree.command(name="help")
    async def help_command(interaction: Interaction) -> None:
        """How to play, and what to do now."""
        await front.answer(interaction, manual.help_)

    @tree.command()
    async def mygames(interaction: Interaction) -> None:
        """Your games on this server, with those waiting for you first."""
        await front.answer(interaction, server.my_games)

    @tree.command()
    async def stats(interaction: Interaction) -> None:
        """This server's games, wins, summits and answer times."""
        await front.answer(interaction, server.stats)
