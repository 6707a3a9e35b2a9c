"""Text that every output and database can hold."""


def well_formed(text: str) -> str:
    """PostgreSQL takes no NUL, and UTF-8 no lone surrogate. Each costs that character alone."""
    return text.encode(errors="replace").replace(b"\0", b"").decode()
