"""The links that a builder could complete, the useful ones first."""

from math import inf

from bot.table.messages.controls import ShowWay
from bot.table.messages.message import Option
from bot.table.views.carrying import briefly, opened
from bot.table.views.money import mark_after
from engine import Carry, Reach, Rehearsal, State, offers, rehearse
from engine.actions import Build
from engine.events import TrackBuilt
from engine.text import counted

_MOST_EXAMINED = 25
"""Finding what a link opens takes a search, so only those nearest the climbers get one."""

PREVIEW_FIRST = " You see it before you build."


def link_options(state: State) -> list[Option]:
    """Those that open a trip onward, then any trip, each cheapest first. Then the nearest."""
    seat, reach = state.seat, Reach(state, state.seat)
    away = reach.links_from(climber.at for climber in state.player.climbers if climber.at)

    def distance(build: Build) -> float:
        one, *_, other = build.paths[0]
        return min(away.get(one, inf), away.get(other, inf))

    builds = sorted((m for m in offers(state).moves if isinstance(m, Build)), key=distance)
    before, ranked = reach.carries(), []
    for number, build in enumerate(builds):
        tried = rehearse(state, build)
        is_examined = number < _MOST_EXAMINED and distance(build) < inf
        carries = opened(before, tried.state, seat) if is_examined else []
        carries.sort(key=lambda carry: not carry.is_onward)
        ranked.append((_rank(tried, carries), number, _option(tried, build, carries)))
    return [option for *_, option in sorted(ranked)]


def _rank(tried: Rehearsal, carries: list[Carry]) -> tuple[float, ...]:
    if not carries:
        return (inf,)
    return not carries[0].is_onward, _built(tried).cost, carries[0].engine


def _built(tried: Rehearsal) -> TrackBuilt:
    built = tried.events[0]
    assert isinstance(built, TrackBuilt)
    return built


def _option(tried: Rehearsal, build: Build, carries: list[Carry]) -> Option:
    state, built = tried.before, _built(tried)
    one, *_, other = build.paths[0]
    detail = f"{counted(len(built.hexes), 'tile')}, +1 income.{PREVIEW_FIRST}"
    if carries:
        more = f" and {len(carries) - 1} more" if carries[1:] else ""
        detail = f"Opens {briefly(state, state.seat, carries[0])}{more}. +1 income."
    if warning := mark_after(tried.state, state.seat):
        detail = f"{warning}. {detail}"
    label = f"{state.board.name_of(one)} to {state.board.name_of(other)}: ${built.cost}"
    return Option(label, ShowWay(one, other), detail)
