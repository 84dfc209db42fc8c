"""Holding requests to Discord's limits and, where a copy is at hand, its OpenAPI description."""

import json
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator, validators

from tests.bot import limits

SPECIFICATION = Path(__file__).parents[4] / "shared" / "discord-openapi" / "openapi.json"


def check(method, route, body):
    limits.check_request(body)
    if SPECIFICATION.exists():
        _validator(method.lower(), route).validate(body)


@cache
def _validator(method, route):
    specification = _specification()
    content = specification["paths"][route][method]["requestBody"]["content"]
    schema = content["application/json"]["schema"]
    validator = validators.extend(Draft202012Validator, {"type": _check_type})
    return validator(schema | {"components": specification["components"]})


def _check_type(validator, expected, instance, schema):
    """The description has ids only as strings. Discord takes numbers too, as discord.py sends."""
    if schema.get("format") == "snowflake" and type(instance) is int:
        instance = str(instance)
    return Draft202012Validator.VALIDATORS["type"](validator, expected, instance, schema)


@cache
def _specification():
    return json.loads(SPECIFICATION.read_bytes())
