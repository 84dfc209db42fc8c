"""The moderator. Its public interface is the `everest` command and the slash commands."""

__all__: list[str] = []
