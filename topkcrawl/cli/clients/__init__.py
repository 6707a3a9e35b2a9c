"""The actions of `topkcrawl client`. They can be imported once the store is open."""
