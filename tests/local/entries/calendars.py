"""iCalendar files, as a club might publish them."""


def event(title, *lines, uid=None):
    own = [f"UID:{uid or title}", f"SUMMARY:{title}", *lines]
    return "\r\n".join(["BEGIN:VEVENT", *own, "END:VEVENT"])


def calendar(*parts):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *parts, "END:VCALENDAR", ""])
