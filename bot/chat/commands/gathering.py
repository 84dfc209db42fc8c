"""Getting a table: new games, rematches and the queue."""

from discord import app_commands

from bot.chat.interactions import Interactions


def add_commands(tree: app_commands.CommandTree, front: Interactions) -> None:
    pass
