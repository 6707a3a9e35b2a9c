"""Makes an operator's account. To Django, operators are its staff."""

from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from topkcrawl.errors import BadInput


def make_operator(name: str, password: str) -> None:
    user = User.objects.filter(username=name).first() or User(username=name)
    user.is_staff = True
    user.set_password(password)
    try:
        user.full_clean()
        validate_password(password, user)
    except ValidationError as error:
        raise BadInput(" ".join(error.messages)) from None
    user.save()
