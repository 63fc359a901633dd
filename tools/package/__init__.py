"""Turns a finished build into packages. `./dev package` runs this."""
