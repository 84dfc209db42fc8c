"""The `everest` command."""

__all__ = ["main"]


def main() -> None:
    # Imported late: every worker process imports this module, and needs none of the rest.
    from bot.cli import app

    app.main()
