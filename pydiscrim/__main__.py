from pydiscrim.cli import command

command()
