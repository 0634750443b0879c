"""Why a line or a run was left out. The store counts them by these words."""

JUNK = "not a record"
BAD_ENCODING = "not UTF-8"
UNKNOWN_TYPE = "unknown record type"
TOO_LONG = "over 10 MB"
CUT = "still being written"
COMPRESSED = "compressed Codex session (it takes Python 3.14; `doctor` names each)"
UNDATED = "run with no time"

MAX_LINE_BYTES = 10 * 1024 * 1024  # a longer one is TOO_LONG
