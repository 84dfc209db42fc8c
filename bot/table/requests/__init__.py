"""What people can ask of the table, grouped by subject. `pressing` leads from controls to them.

A request is a function of a `Table` and a `Caller` that returns the caller's private `Message`, or
raises a `Refusal`. What others should hear goes into the game's journal, and is saved with it.
"""
