"""The one reader and writer of CSV files and spreadsheets. `loading` puts a sheet into DuckDB."""

from deskhand.sdk.tables.figures import typed
from deskhand.sdk.tables.sources import Sheet, read
from deskhand.sdk.tables.writing import write, write_sheets

__all__ = ["Sheet", "read", "typed", "write", "write_sheets"]
