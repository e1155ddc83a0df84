"""Limits on what one peer may send. docs/servers.md lists them."""

MAX_REQUEST_BYTES = 16 << 20
MAX_REPLY_BYTES = 8 << 20  # the TypeScript clients drop the connection at 10 MiB
MAX_VALUES = 500_000  # 16 MiB of `[],[],...` would otherwise become 400 MB of lists
MAX_NESTING = 1024  # orjson's own limit, named here for the message
MAX_ID_CHARS = 1024  # an id comes back in the reply, which has to fit

MAX_CALLS_IN_FLIGHT = 64
MAX_BYTES_IN_FLIGHT = 64 << 20
SLOT_WAIT_SECONDS = 2.0  # a pipelining client is slowed down first, and refused only if no call ends in this time
MAX_UNSENT_BYTES = 64 << 20

MAX_CONNECTIONS = 128
MAX_SESSIONS = 128
MAX_HEADER_BYTES = 64 << 10  # Mcp-Name may hold the longest path, percent-encoded
STALL_SECONDS = 60.0
LOGIN_SECONDS = 10.0
