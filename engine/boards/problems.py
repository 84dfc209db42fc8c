"""How a board is refused."""


class BoardError(Exception):
    """A board that cannot be used. Each problem is one line of plain text."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)
