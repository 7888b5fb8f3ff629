"""The command line. Modules import heavy libraries inside their commands, so that start-up stays quick."""
