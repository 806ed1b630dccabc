"""Tables as people save them, in CSV or xlsx, read into typed rows or refused with a cause."""

from servers.common.sheets.cells import MAX_BYTES, MAX_ROWS, fold
from servers.common.sheets.faults import Fault, Faults, SheetError
from servers.common.sheets.header import Column
from servers.common.sheets.table import Row, read_table
from servers.common.sheets.template import write_template

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS",
    "Column",
    "Fault",
    "Faults",
    "Row",
    "SheetError",
    "fold",
    "read_table",
    "write_template",
]
