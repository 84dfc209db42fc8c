"""What people can ask of the table.

A request is a function of a `Table` and a `Caller` that returns the caller's private `Message`, or
raises a `Refusal`. What the channel should hear goes into the outbox in the same transaction.
"""
