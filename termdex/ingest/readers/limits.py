"""The limits on one record. Files may be of any size, except workbooks."""

MAX_RECORD = 16_000_000
MAX_DEPTH = 100
MAX_ID_BYTES = 512
MAX_WORKBOOK = 500_000_000

TOO_LARGE = f"the record is longer than the limit of {MAX_RECORD:,} characters"
TOO_DEEP = f"the record is nested deeper than the limit of {MAX_DEPTH} levels"
TRUNCATED = "the file ends in the middle of a record: it is truncated"
