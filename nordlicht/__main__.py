"""`python -m nordlicht`."""

from nordlicht.cli import main

main()
