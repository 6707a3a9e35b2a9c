"""What the portal tells allauth about accounts. docs/accounts.md describes them."""
