"""Training and measuring the models. Needs the `train` extra."""
