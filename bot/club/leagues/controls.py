"""A league's buttons."""

from typing import Literal

from bot.table.messages.controls import Control


class JoinLeague(Control, frozen=True):
    form = "league-join {league}"
    league: int


class LeaveLeague(Control, frozen=True):
    form = "league-leave {league}"
    league: int


class ShowStandings(Control, frozen=True):
    form = "league-standings {league}"
    league: int


class EndLeague(Control, frozen=True):
    form = "league-end {league} {when}"
    league: int
    when: Literal["now", "later"]
