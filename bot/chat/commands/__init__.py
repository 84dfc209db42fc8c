"""The slash commands. Each only translates: the table does the work and writes the answer."""

from discord import app_commands

from bot.chat.commands import admin, game, moves, personal, questions, thinking
from bot.chat.interactions import Interactions


def add_commands(tree: app_commands.CommandTree, front: Interactions) -> None:
    for module in (game, moves, questions, thinking, personal, admin):
        module.add_commands(tree, front)
