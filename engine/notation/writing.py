"""The canonical form of each action, in which every place is a hex label."""

from engine import actions
from engine.notation.strict.correcting import write_change, write_tile


def notate(action: actions.Action) -> str:
    match action:
        case actions.IssueShares(count):
            return f"shares {count}"
        case actions.Bid(dollars):
            return f"bid {dollars}"
        case actions.Drop():
            return "drop"
        case actions.Pass():
            return "pass"
        case actions.Choose(special):
            return f"action {special}"
        case actions.PlaceCube(colour, city):
            return f"resupply {colour} {city}"
        case actions.PlaceClimber(city):
            return f"climber {city}"
        case actions.Lay(place, tile):
            return f"lay {place} {write_tile(tile)}"
        case actions.Build(paths):
            return "build " + "; ".join(" ".join(path) for path in paths)
        case actions.Claim(side):
            return f"claim {side}"
        case actions.Deliver(climber, colour, route):
            return f"deliver {climber} {colour} {' '.join(route)}"
        case actions.Plod(climber, city):
            return f"plod {climber} {city}"
        case actions.ImproveEngine():
            return "engine"
        case actions.Resign():
            return "resign"
        case actions.Remove():
            return "remove"
        case actions.CallOff():
            return "end"
        case actions.Correct(change):
            return f"correct {write_change(change)}"
