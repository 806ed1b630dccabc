"""Alembic's entry point. `open_database` hands over the connection and the version table."""

from alembic import context

context.configure(**context.config.attributes)
context.run_migrations()
