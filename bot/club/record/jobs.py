"""What happens between requests."""

from bot.club.club import Club
from bot.club.duty import Duty


def duties(club: Club) -> list[Duty]:
    return []
