"""Pages on which operators run the portal, and owners manage their sites."""
