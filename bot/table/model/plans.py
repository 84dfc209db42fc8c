"""Players' private plans: an order for each of the phases that they have answered ahead."""

from typing import NamedTuple

from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.storage.models import PlanRow
from bot.table.messages.people import Person
from bot.table.model.orders import Order, read_order, write_order
from engine import Phase


class Slot(NamedTuple):
    person: Person
    turn: int
    phase: Phase


class Plan(NamedTuple):
    order: Order
    is_on_hold: bool = False
    problem: str | None = None
    """Why it could not be played."""


class Plans(dict[Slot, Plan]):
    """Changed as any dictionary is, and then saved."""

    def __init__(self, session: AsyncSession, game_id: int, rows: list[PlanRow]) -> None:
        self._session, self._game_id = session, game_id
        self._rows = {
            Slot(Person.stored_as(row.person), row.turn, Phase(row.phase)): row for row in rows
        }
        super().__init__(
            (slot, Plan(read_order(slot.phase, row.orders), row.suspended, row.problem))
            for slot, row in self._rows.items()
            if row.orders
        )

    @classmethod
    async def of_game(cls, session: AsyncSession, game_id: int) -> "Plans":
        rows = await session.exec(select(PlanRow).where(PlanRow.game_id == game_id))
        return cls(session, game_id, list(rows))

    def slots_of(self, person: Person | None) -> list[Slot]:
        return [slot for slot in self if slot.person == person]

    def drop(self, slots: list[Slot]) -> None:
        for slot in slots:
            self.pop(slot, None)

    def hold(self, slots: list[Slot], *, is_on_hold: bool = True) -> None:
        self.update({slot: self[slot]._replace(is_on_hold=is_on_hold) for slot in slots})

    def forget_problems(self) -> None:
        self.update({slot: plan._replace(problem=None) for slot, plan in self.items()})

    async def save(self) -> None:
        for slot in self._rows.keys() - self.keys():
            await self._session.delete(self._rows.pop(slot))
        for slot, plan in self.items():
            row = self._rows.get(slot) or PlanRow(
                game_id=self._game_id, person=str(slot.person), turn=slot.turn, phase=slot.phase
            )
            row.orders = write_order(plan.order)
            row.suspended, row.problem = plan.is_on_hold, plan.problem
            self._session.add(row)
