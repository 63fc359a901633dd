"""What Hopyard raises. A call that raises has changed nothing."""


class Error(Exception):
    """The base of every Hopyard error."""


class ArgumentError(Error, ValueError):
    """The call's arguments are malformed or contradict each other."""


class SchemaError(Error, LookupError):
    """A type or column is unknown, exists already, or does not suit its use."""


class UnknownIdError(Error, LookupError):
    """An id or index names no node or edge."""


class DataError(Error, ValueError):
    """A source cannot be read as the type it is imported into."""


class QueryError(Error):
    """The query's text is malformed."""


class LimitError(Error):
    """The input or result is past a stated limit."""


class LockedError(Error):
    """Another writer has the database."""


class StateError(Error):
    """The database is closed, read-only, or was opened before a fork."""


class StorageError(Error, OSError):
    """The path is no database, or a file cannot be read or written."""


class CorruptError(StorageError):
    """Stored data is damaged."""


class DeviceError(Error):
    """The GPU is missing, out of memory, or has failed."""


class VersionGone(Error):
    """A pickled snapshot names a version that the database no longer has."""


class Interrupted(Error):
    """The call was cancelled, or reached its time limit."""


class ConnectionFailed(Error, ConnectionError):
    """A server cannot be reached, has refused the client, or has gone.

    A write that was under way may or may not have been committed.
    """
