"""Tables as people save them, in CSV or xlsx, read into typed rows or refused with a cause."""

from servers.sheets.header import Column
from servers.sheets.schema import MAX_BYTES, MAX_ROWS, Fault, Faults, SheetError
from servers.sheets.table import Row, read_table
from servers.sheets.template import write_template

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS",
    "Column",
    "Fault",
    "Faults",
    "Row",
    "SheetError",
    "read_table",
    "write_template",
]
