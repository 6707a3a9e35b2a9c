"""The trained models, and the code that runs them without a machine-learning library."""
