"""Moves as people might type them."""

from engine import Phase, actions

_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_PASSES = {
    Phase.AUCTION: ["pass", "use turn order pass"],
    Phase.BUILD: ["done", "finish building", "I'm done", "pass"],
    Phase.MOVE: ["pass", "skip", "I pass"],
}
_DOUBTS = ["{}?", "should I {}?", "don't {}", "not {}", "maybe {}", "can I {}"]


def phrase(state, move, dice):
    text = dice.choice(_phrasings(state, move, dice))
    return dice.choice([str, str.lower, str.lower, "{} please".format, "ok {}".format])(text)


def doubt(text, dice):
    """The same words in a question or a negation, which must play nothing."""
    return dice.choice(_DOUBTS).format(text)


def _phrasings(state, move, dice):
    name = state.board.name_of

    def along(path):
        return dice.choice([" ", " -> ", " - ", " → ", " to "]).join(map(name, path))

    match move:
        case actions.IssueShares(0):
            return ["no shares", "0", "none"]
        case actions.IssueShares(count):
            return [f"{count}", f"issue {count} shares", f"take {_NUMBERS[count]} shares"]
        case actions.Bid(dollars):
            return [f"{dollars}", f"I bid ${dollars}", f"bid {_NUMBERS[dollars]}"]
        case actions.Drop():
            return ["drop out", "I'm out", "fold"]
        case actions.Pass():
            return _PASSES[state.phase]
        case actions.Choose(special):
            return [special.label, f"take {special.label}", f"I'll take {special.label}"]
        case actions.PlaceCube(colour, city):
            return [f"{colour} on {name(city)}", f"put the {colour} cube on {name(city)}"]
        case actions.PlaceClimber(city):
            return [name(city), f"start at {name(city)}", f"place a climber at {name(city)}"]
        case actions.Build(paths):
            track = "; ".join(map(along, paths))
            return [track, f"build {track}", f"lay track from {track}"]
        case actions.Claim(side):
            return [f"claim the {side} route", f"claim {side} summit"]
        case actions.Deliver(climber, colour, route):
            via = f" via {', '.join(map(name, route[1:-1]))}" if route[2:] else ""
            return [
                f"{colour} {along(route)}",
                f"ship {colour} {along(route)}",
                f"carry {colour} from {name(route[0])} to {name(route[-1])}{via}",
                f"{climber} climber: {colour} to {name(route[-1])}{via}",
            ]
        case actions.Plod(climber, city):
            return [f"plod {climber} down to {name(city)}", f"slow plod {climber} {name(city)}"]
        case actions.ImproveEngine():
            return ["loco", "improve engine", "upgrade my engine"]
