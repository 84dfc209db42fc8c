"""Snapshots are most of a database, so they are stored compressed."""

import zlib


def pack(data: bytes) -> bytes:
    return zlib.compress(data)


def unpack(data: bytes) -> bytes:
    """Raises `ValueError` if the data is damaged."""
    try:
        return zlib.decompress(data)
    except (zlib.error, TypeError) as error:
        raise ValueError(f"damaged snapshot: {error}") from error
