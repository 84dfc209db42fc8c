"""Whether PostgreSQL is set up so that the bot can use it."""

from collections.abc import Iterator

from sqlalchemy import Connection, text

from bot.storage.models import Row
from engine.text import listed

_CIRCUMSTANCES = text("""
    SELECT current_user AS role, current_schema() AS schema,
        current_setting('server_encoding') AS encoding,
        pg_is_in_recovery() OR current_setting('default_transaction_read_only')::bool AS read_only,
        has_schema_privilege(current_schema(), 'CREATE') AS may_create
""")

_OURS = "relkind = 'r' AND relname = ANY(:tables) AND pg_table_is_visible(pg_class.oid)"

_MISSING_PRIVILEGES = text(f"""
    SELECT privilege, array_agg(relname::text ORDER BY relname)
    FROM pg_class, unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) AS privilege
    WHERE {_OURS} AND NOT has_table_privilege(oid, privilege)
    GROUP BY privilege ORDER BY privilege
""")

_CLOSED_SEQUENCES = text(f"""
    SELECT pg_sequence.seqrelid::regclass::text
    FROM pg_sequence JOIN pg_depend ON objid = seqrelid JOIN pg_class ON pg_class.oid = refobjid
    WHERE {_OURS} AND NOT has_sequence_privilege(seqrelid, 'USAGE, UPDATE')
    ORDER BY 1
""")

_OTHERS_TABLES = text(f"""
    SELECT relname FROM pg_class WHERE {_OURS} AND NOT pg_has_role(relowner, 'USAGE') ORDER BY 1
""")

_TABLES = {"tables": [*Row.metadata.tables]}


def problems(connection: Connection) -> Iterator[str]:
    here = connection.execute(_CIRCUMSTANCES).one()
    if here.encoding != "UTF8":
        yield (
            f"its encoding is {here.encoding}, and players' names need UTF8 "
            "(createdb --encoding=UTF8 --template=template0)"
        )
    if here.read_only:
        yield "it is read-only (a standby, or default_transaction_read_only is on)"
    if here.schema is None:
        yield f"the role {here.role} has the USAGE privilege on no schema in its search_path"
    for privilege, tables in connection.execute(_MISSING_PRIVILEGES, _TABLES):
        yield f"the role {here.role} lacks the {privilege} privilege on {listed(tables)}"
    if sequences := connection.scalars(_CLOSED_SEQUENCES, _TABLES).all():
        yield f"the role {here.role} lacks the USAGE privilege on {listed(sequences)}"


def obstacle_to_migrating(connection: Connection) -> str | None:
    here = connection.execute(_CIRCUMSTANCES).one()
    if not here.may_create:
        return f"the role {here.role} lacks the CREATE privilege on the schema {here.schema}"
    if tables := connection.scalars(_OTHERS_TABLES, _TABLES).all():
        return f"the role {here.role} does not own {listed(tables)}"
    return None
