"""Everest's rules, a module for each phase.

A phase in which players decide has `begin`, `moves` (what the seat that is due may do), `play` and
`constraint` (why there is only one move, when that is so). It ends when its queue is empty.
"""
