"""What happens between requests."""

from bot.club.club import Club
from bot.club.duty import Duty
from bot.club.gathering.matching import DUTY, Matching
from bot.club.gathering.tagging import Tagging


def duties(club: Club) -> list[Duty]:
    matching, tagging = Matching(club), Tagging(club)
    return [
        Duty(matching.match, matching.find, matching.set_off_by, DUTY),
        Duty(tagging.tag, tagging.find, tagging.set_off_by),
    ]
