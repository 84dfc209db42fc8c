"""What happens between requests."""

from bot.club.club import Club
from bot.club.duty import Duty
from bot.club.gathering.matching import DUTY, Matching
from bot.club.gathering.places import Places
from bot.club.gathering.tagging import Tagging


def duties(club: Club) -> list[Duty]:
    if not isinstance(places := club.threads, Places):
        return []
    matching, tagging = Matching(club, places), Tagging(club, places)
    return [
        Duty(matching.match, matching.find, matching.set_off_by, DUTY),
        Duty(tagging.tag, tagging.find, tagging.set_off_by),
    ]
