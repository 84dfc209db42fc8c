import logging

from bot.chat.serving import _Masking


def test_a_token_is_masked_in_messages_and_in_tracebacks():
    error = ValueError("Authorization: Bot s3cret")
    record = logging.makeLogRecord(
        {"msg": "Sent %s", "args": ("s3cret",), "exc_info": (ValueError, error, None)}
    )

    logged = _Masking(logging.Formatter(), "s3cret").format(record)

    assert logged == "Sent [token]\nValueError: Authorization: Bot [token]"
