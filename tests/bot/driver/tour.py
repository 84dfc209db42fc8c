"""Set ways to every kind of control, since chance alone takes thousands of steps to find some."""

import re

from engine import Phase
from tests.bot.club import TO_BUILDING


class Tour:
    def __init__(self, people):
        self._people, self._club, self._slash = people, people.club, people.slash
        self._ann, self._bo, self._cy, self._di = people.club.people
        self._mo = people.club.moderator

    async def take(self):
        """Each part has a channel of its own, and leaves its game for the random steps."""
        parts = self._lobby, self._turn, self._plans, self._building, self._ending, self._absence
        for part in (*parts, self._club_life, self._league, self._by_mail):
            self._club.channel = self._club.guild.create_text_channel(part.__name__.strip("_"))
            await self._club.env.settle()
            self._began = len(self._people.steps) + 1
            await part()

    async def _tap(self, person, *wanted):
        """For each kind, or `Kind words`, the first such control in the latest step with one."""
        for each in wanted:
            kind, _, words = each.partition(" ")
            offers = self._people.offers.since(self._began, kind)
            offers = [o for o in offers if words in o.text and o.owner in (None, person)]
            assert offers, f"{person.name} was not offered {each}"
            answer = await self._people.tap(person, max(offers, key=lambda offer: offer.step))
        return answer

    async def _start(self, *moves):
        await self._slash(self._ann, "game new")
        await self._slash(self._bo, "game join")
        with self._club.sealed("test"):  # The same position, whatever the seed.
            await self._slash(self._ann, "game start")
        return await self._play(*moves)

    async def _play(self, *moves):
        """Returns who is then due, and the other player."""
        for move in moves:
            await self._people.move(await self._people.game(), move)
        due = await self._club.due()
        return due, self._bo if due is self._ann else self._ann

    async def _play_until(self, reached):
        while not reached((game := await self._people.game()).state):
            await self._people.move(game)
        return game.state

    async def _lobby(self):
        await self._slash(self._cy, "game new", board="short", invite=self._di)
        await self._tap(self._di, "Decline")
        await self._tap(self._bo, "Join", "Leave", "Join")
        await self._tap(self._cy, "ChooseLevel", "AddComputerAt", "RemoveComputer")
        await self._tap(self._cy, "ChooseLevel", "AddComputer")
        invitation = await self._tap(self._cy, "RemoveComputer", "InviteByMail")
        code = re.search(r"join [A-Z\d]{10}", invitation.content)[0]
        await self._people.sit_down(self._people.writers[1], code)
        await self._tap(self._cy, "Start")

    async def _turn(self):
        due, other = await self._start()
        await self._tap(other, "CatchUp", "ShowRace", "ShowBoard", "Help", "ShowRules")
        await self._tap(other, "HowToPlay", "ShowCommands")
        await self._tap(other, "PlayOnTheWeb", "SignOut")
        await self._slash(self._mo, "game settings", hints=True)
        await self._slash(due, "moves")
        await self._tap(due, "Hint", "Play shares 2", "TakeBack")
        await self._tap(due, "ShowSandbox", "Try shares 2", "StepBack", "ShowSeats", "SwitchSeat")
        await self._tap(due, "Reset")
        await self._slash(due, "try", moves="shares 2")
        await self._tap(due, "PlayLine", "Sure")
        await self._slash(self._mo, "admin move-for", move="shares")
        await self._tap(self._mo, "MoveFor shares 2")
        await self._slash(self._mo, "admin correct", change=f"{due.name} cash 90", reason="A slip")
        await self._tap(self._mo, "ConfirmCorrection")
        await self._tap(due, "AllChoices")
        await self._slash(self._mo, "game settings", deadline="1 hour")
        await self._people.wait(25)
        await self._slash(self._mo, "admin pause")
        await self._tap(self._mo, "Resume")

    async def _plans(self):
        first, second = await self._start("shares 2", "shares 2")
        await self._slash(second, "plan", bid_limit=5)
        await self._play("bid 1")
        await self._slash(self._mo, "admin undo")
        await self._tap(self._mo, "UndoTo")
        await self._slash(second, "plan")
        await self._tap(second, "ConfirmPlan")
        await self._slash(self._mo, "admin redo")
        await self._tap(self._mo, "Redo")
        await self._tap(first, "ShowPlan", "PlanAction", "PlanBidLimit", "Unplan", "CancelPlan")

    async def _building(self):
        due, other = await self._start()
        await self._slash(other, "shares", count=1)
        await self._tap(other, "PlanFor", "ShowPlan", "PlanShares 2")
        due, other = await self._play(*TO_BUILDING[1:])
        await self._tap(other, "ShowPlan", "PlanBuild", "PlanPriceLimit")
        await self._tap(other, "ShowFallbacks", "PlanFallback", "UnplanLast", "PlanNoBuild")
        await self._tap(other, "ShowPlanPage move", "PlanMove")
        await self._slash(due, "turn")
        await self._tap(due, "Steer", "Steer", "Steer", "BuildSteps")
        await self._slash(due, "turn")
        await self._tap(due, "ShowWay", "Dismiss", "BuildWay")
        await self._slash(due, "game end")
        await self._slash(other, "turn")
        await self._tap(other, "ShowBallot", "Vote no")
        await self._play_until(
            lambda state: state.phase is Phase.ACTIONS and state.cubes_in_bag > 1
        )
        due = await self._club.due()
        await self._slash(due, "try", moves="resupply")
        await self._tap(due, "Suppose")

    async def _ending(self):
        _, other = await self._start("shares 2", "shares 2", "bid 20")
        state = await self._play_until(lambda state: state.result)
        await self._slash(other, "log")
        await self._tap(other, "ShowLog", "ShowReview")
        await self._tap(other, f"ShowReview {1 - state.result.winner}")
        await self._tap(other, "TryInstead", "TryBetter", "Rematch")

    async def _absence(self):
        leaver, _ = await self._start()
        await self._slash(self._mo, "game settings", deadline="1 hour")
        while not (game := await self._people.game()).people_absent:
            is_due = await self._club.due() is leaver
            await (self._people.wait(2) if is_due else self._people.move(game))
        await self._tap(leaver, "Return")

    async def _club_life(self):
        await self._slash(self._di, "game new", thread=True)
        await self._slash(self._cy, "games", show="open")
        await self._tap(self._cy, "JoinListed", "ShowGames running", "ShowListed")
        await self._slash(self._cy, "queue")
        await self._tap(self._cy, "ShowQueueForm ridges", "JoinQueue", "LeaveQueue")
        await self._slash(self._cy, "queue", players="4", board="either")
        await self._slash(self._di, "games", show="open")
        await self._tap(self._di, "QueueBeside", "LeaveQueue")

    async def _league(self):
        await self._slash(self._mo, "league new", title="Winter")
        for person in self._club.people:
            await self._tap(person, "JoinLeague")
        await self._tap(self._di, "LeaveLeague")
        await self._slash(self._mo, "league start")
        await self._tap(self._di, "ShowStandings")
        await self._slash(self._mo, "league hold")
        home, [thread] = self._club.channel, self._club.channel.threads
        self._club.channel = thread
        await self._slash(self._mo, "admin replace", player="Cy", person=self._club.spectator)
        await self._tap(self._mo, "HandOver")
        await self._slash(self._mo, "admin pause")
        await self._people.wait(0.1)
        self._club.channel = home
        await self._tap(self._mo, "FreeTable resume")
        self._club.channel = thread
        await self._slash(self._mo, "admin end")
        self._club.channel = home
        for person in (self._ann, self._bo):
            await self._slash(person, "away", until="2 days")
        await self._tap(self._mo, "GoOn")
        await self._people.wait(0.1)
        await self._tap(self._mo, "AskToEndLeague", "EndLeague")
        for person in (self._ann, self._bo):
            await self._slash(person, "away", until="back")

    async def _by_mail(self):
        writer = self._people.writers[0]
        await self._people.sit_down(writer, "new short")
        await self._people.reply(writer, "add-computer easy", "start")
        await self._people.reply(writer, "shares 1\nsorry, I mean shares 2", "yes")
        await self._people.reply(writer, "resign", "yes", "erase", "yes")
