"""Members' accounts, which run on allauth. It looks for their templates in templates/account."""
