"""Leagues: rounds of games that are drawn, opened and scored by themselves."""

from discord import app_commands

from bot.chat.interactions import Interactions


def add_commands(tree: app_commands.CommandTree, front: Interactions) -> None:
    pass
