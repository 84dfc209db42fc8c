from collections import defaultdict
from datetime import timedelta

from bot.table.wording.choices import describe, detour
from engine import Phase, actions
from engine.computer import choose
from engine.rules.build import construct
from engine.steering import Draft
from engine.ways import cheapest_ways
from tests.bot.club import controls_of


class Thumb:
    """Takes a decision with buttons and menus alone, counting the taps."""

    def __init__(self, club, person):
        self.club, self.person, self.screen, self.taps = club, person, club.prompt, 0

    async def tap(self, label):
        self.screen = await self.club.tap(self.person, self.screen, label)
        self.taps += 1

    async def choose(self, label, detail):
        for control in controls_of(self.screen):
            for option in control.get("options", ()):
                if (option["label"], option.get("description") or "") == (label, detail):
                    chosen = [option["value"]]
                    result = await self.person.select(
                        self.screen, chosen, custom_id=control["custom_id"]
                    )
                    self.screen, self.taps = result.response, self.taps + 1
                    return
        await self.tap("More choices")
        await self.choose(label, detail)

    async def decide(self, state, move):
        match move:
            case actions.Build() if link := _link_of(state, move):
                await self.tap(link)
                await self.tap("Build it")
                return "a link"
            case actions.Build((path,)):
                await self.steer(state, path)
                return "other track"
            case actions.IssueShares(count):
                await self.tap(f"{count or 'No'} share")
            case actions.Choose(special):
                await self.tap(special.label)
            case actions.Claim(side):
                await self.tap(f"Claim {side.title()}")
            case actions.Deliver():
                await self.choose(describe(state, move), detour(state, move))
            case _:
                await self.tap(describe(state, move))
        return state.phase

    async def steer(self, state, path):
        await self.tap(f"From {state.board.name_of(path[0])}")
        draft = Draft(state).begun_at(path[0])
        while len(done := draft.paths[0]) < len(path):
            edge = state.board.grid.edge_toward(done[-1], path[len(done)])
            await self.tap("↑↗↘↓↙↖"[edge])
            draft = draft.headed(edge)
        await self.tap("Done")


def _link_of(state, move):
    completed = set(construct(state, move)[0].links) - set(state.links)
    for way in cheapest_ways(state):
        if completed == {tuple(sorted((way.path[0], way.path[-1])))}:
            return "{} to {}:".format(*map(state.board.name_of, (way.path[0], way.path[-1])))
    return None


async def test_a_whole_game_with_buttons_and_menus_alone(club):
    ann, bo, *_ = club.people
    await club.say(ann, "game new")
    await club.tap(bo, club.prompt, "Join")
    with club.sealed("thumbs"):
        await club.tap(ann, club.prompt, "Start")

    most_taps = defaultdict(int)
    while not (state := await club.state()).result:
        club.now += timedelta(minutes=1)
        thumb = Thumb(club, await club.due())
        kind = await thumb.decide(state, choose(state).move)
        assert thumb.screen.content.startswith("✓"), thumb.screen.content
        most_taps[kind] = max(most_taps[kind], thumb.taps)

    assert state.result.winner in state.finishers
    for phase in (Phase.SHARES, Phase.AUCTION, Phase.ACTIONS, Phase.CLIMBERS, Phase.BUILD):
        assert most_taps[phase] == 1
    assert most_taps["a link"] == 2
    assert most_taps["other track"] <= 6
    assert 1 <= most_taps[Phase.MOVE] <= 3
    assert not any(post.components for post in club.posts)
    assert "Summit routes +2" in club.story
    assert club.pictures[-1] == "altitudes.png"
